//! Maps from the Tiled editor.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use cpc464_spec::{Colour, Mode};
use tiled::{Image, Layer, LayerTile, LayerType, Loader, Map, ObjectShape, Orientation, TileLayer};

use super::{MOST, Object, Tile, TileMap};
use crate::cpc::Picture;
use crate::cpc::blit::{TILE_HEIGHT, TILE_WIDTH};
use crate::error::debug_as_display;

/// Why a map cannot be read.
#[derive(thiserror::Error)]
#[error("{}: {problem}", file.display().to_string().escape_debug())]
pub struct MapError {
    /// The map, or the picture that is at fault.
    pub file: PathBuf,
    /// What is wrong, and the way out.
    pub problem: String,
}

debug_as_display!(MapError);

impl TileMap {
    /// Reads a `.tmx` file, with its tilesets and their PNGs, at one pixel to a CPC pixel.
    ///
    /// Its tiles may be any multiple of a cell, which is 8×8 pixels in mode 0 and 16×8 in mode 1.
    /// The visible tile layers are laid over one another, flips and all, and each different result
    /// becomes a tile, whose class is that of the topmost that has one. Tile 0 is blank.
    pub fn from_tiled(
        path: impl AsRef<Path>,
        mode: Mode,
        palette: &[Colour],
    ) -> Result<Self, MapError> {
        let path = path.as_ref();
        let map = Loader::new().load_tmx_map(path).map_err(|cause| match cause {
            tiled::Error::InvalidEncodingFormat { .. } => {
                error(path, "its Tile Layer Format cannot be read: choose CSV in Map Properties")
            }
            _ => error(path, cause),
        })?;
        let size = (TILE_WIDTH * mode.pixels_per_byte(), TILE_HEIGHT);
        let palette = &palette[..palette.len().min(mode.pens())];
        let mut reader = Reader::new(&map, path, size, palette)?;
        map.layers().try_for_each(|layer| reader.add(layer))?;
        reader.finish()
    }
}

fn error(file: &Path, problem: impl ToString) -> MapError {
    let safe =
        |it: char| if it.is_control() { it.escape_default().collect() } else { it.to_string() };
    MapError { file: file.into(), problem: problem.to_string().chars().map(safe).collect() }
}

struct Reader<'a> {
    path: &'a Path,
    palette: &'a [Colour],
    /// The pixels across and down a cell.
    cell: (usize, usize),
    /// The cells across and down one of Tiled's tiles.
    scale: (usize, usize),
    width: usize,
    blank: Tile,
    /// What the layers so far make of each cell.
    cells: Vec<Tile>,
    objects: Vec<Object>,
    images: HashMap<PathBuf, Picture>,
}

impl<'a> Reader<'a> {
    fn new(
        map: &Map,
        path: &'a Path,
        cell: (usize, usize),
        palette: &'a [Colour],
    ) -> Result<Self, MapError> {
        let tile = (map.tile_width as usize, map.tile_height as usize);
        let scale = (tile.0 / cell.0, tile.1 / cell.1);
        let (width, height) = (map.width as usize * scale.0, map.height as usize * scale.1);
        let problem = if map.orientation != Orientation::Orthogonal {
            format!("it is {}, and must be orthogonal", map.orientation)
        } else if map.infinite() {
            "it is infinite: turn that off in Map Properties".into()
        } else if (scale.0 * cell.0, scale.1 * cell.1) != tile || scale.0 * scale.1 == 0 {
            format!(
                "its tiles are {}×{}, which is no multiple of {}×{}",
                tile.0, tile.1, cell.0, cell.1
            )
        } else if width.max(height) > MOST {
            format!("it is {width}×{height} cells; the limit is {MOST} a side")
        } else {
            let picture = Picture::from_fn(cell.0, cell.1, |_, _| Some(0));
            let blank = Tile { picture, class: String::new() };
            let (cells, objects, images) =
                (vec![blank.clone(); width * height], vec![], HashMap::new());
            return Ok(Self { path, palette, cell, scale, width, blank, cells, objects, images });
        };
        Err(error(path, problem))
    }

    fn add(&mut self, layer: Layer) -> Result<(), MapError> {
        let refuse = |fault| Err(error(self.path, format!("layer {:?} {fault}", layer.name)));
        match layer.layer_type() {
            _ if !layer.visible => Ok(()),
            _ if layer.offset_x != 0.0 || layer.offset_y != 0.0 => {
                refuse("has an offset: make that 0")
            }
            LayerType::Group(group) => group.layers().try_for_each(|layer| self.add(layer)),
            LayerType::Objects(objects) => {
                self.objects.extend(objects.objects().map(object));
                Ok(())
            }
            LayerType::Tiles(tiles @ TileLayer::Finite(_)) => {
                let across = self.width / self.scale.0;
                let places = (0..self.cells.len() / (self.scale.0 * self.scale.1))
                    .map(|it| (it % across, it / across));
                let mut placed =
                    places.filter_map(|(x, y)| Some((x, y, tiles.get_tile(x as i32, y as i32)?)));
                placed.try_for_each(|(x, y, tile)| self.lay(x, y, tile))
            }
            _ => refuse("is an image, which no map can hold: hide it"),
        }
    }

    /// Lays `tile` over the cells that lie at x, y of Tiled's grid.
    fn lay(&mut self, x: usize, y: usize, tile: LayerTile) -> Result<(), MapError> {
        let picture = self.picture(tile)?;
        let wanted = (self.cell.0 * self.scale.0, self.cell.1 * self.scale.1);
        if (picture.width(), picture.height()) != wanted {
            let size =
                format!("{}×{}, not {}×{}", picture.width(), picture.height(), wanted.0, wanted.1);
            return Err(error(self.path, format!("the tile at {x},{y} is {size}")));
        }
        let class = tile.get_tile().map(|it| it.user_type.clone()).filter(|it| !it.is_empty());
        for (index, part) in picture.cells(self.cell.0, self.cell.1).iter().enumerate() {
            let (x, y) =
                (x * self.scale.0 + index % self.scale.0, y * self.scale.1 + index / self.scale.0);
            let cell = &mut self.cells[y * self.width + x];
            cell.picture = cell.picture.overlaid(part, 0, 0);
            cell.class = class.as_ref().unwrap_or(&cell.class).clone();
        }
        Ok(())
    }

    fn picture(&mut self, tile: LayerTile) -> Result<Picture, MapError> {
        let (set, id) = (tile.get_tileset(), tile.id());
        let mut picture = match (&set.image, tile.get_tile().and_then(|it| it.image.clone())) {
            (_, Some(own)) => self.image(&own)?.clone(),
            (Some(sheet), None) if id < set.tilecount && set.columns > 0 => {
                let start = |place: u32, side: u32| {
                    set.margin as usize + place as usize * (side as usize + set.spacing as usize)
                };
                let (x, y) = (
                    start(id % set.columns, set.tile_width),
                    start(id / set.columns, set.tile_height),
                );
                let sheet = self.image(sheet)?;
                let (width, height) = (set.tile_width as usize, set.tile_height as usize);
                sheet.crop(
                    x,
                    y,
                    width.min(sheet.width().saturating_sub(x)),
                    height.min(sheet.height().saturating_sub(y)),
                )
            }
            _ => return Err(error(self.path, format!("tileset {:?} has no tile {id}", set.name))),
        };
        if tile.flip_d {
            picture = Picture::from_fn(picture.height(), picture.width(), |x, y| picture.pen(y, x));
        }
        if tile.flip_h {
            picture = picture.mirrored();
        }
        Ok(if tile.flip_v { picture.flipped() } else { picture })
    }

    fn image(
        &mut self,
        Image { source, transparent_colour, .. }: &Image,
    ) -> Result<&Picture, MapError> {
        if !self.images.contains_key(source) {
            let key = transparent_colour.map(|it| [it.red, it.green, it.blue]);
            let png = fs::read(source).map_err(|cause| error(source, cause))?;
            let picture = Picture::from_keyed_png(&png, self.palette, key);
            self.images.insert(source.clone(), picture.map_err(|cause| error(source, cause))?);
        }
        Ok(&self.images[source])
    }

    /// Numbers the different tiles.
    fn finish(self) -> Result<TileMap, MapError> {
        let (mut numbers, mut tiles) =
            (HashMap::from([(&self.blank, 0)]), vec![self.blank.clone()]);
        let mut number = |tile| {
            *numbers.entry(tile).or_insert_with(|| {
                tiles.push(Tile::clone(tile));
                tiles.len() - 1
            })
        };
        let cells: Vec<_> = self.cells.iter().map(|tile| number(tile) as u8).collect();
        if tiles.len() > MOST {
            let problem = format!("it has {} different tiles; the limit is {MOST}", tiles.len());
            return Err(error(self.path, problem));
        }
        Ok(TileMap { width: self.width, cells, tiles, objects: self.objects })
    }
}

fn object(object: tiled::Object) -> Object {
    let (width, height) = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
            (width, height)
        }
        _ => (0.0, 0.0),
    };
    // An object that is a tile stands on its position, and has that tile's class unless it has its
    // own.
    let tile = object.get_tile();
    let top = if tile.is_some() { object.y - height } else { object.y };
    let inherited = || Some(tile?.get_tile()?.user_type.clone());
    let class = Some(object.user_type.clone()).filter(|class| !class.is_empty()).or_else(inherited);
    Object {
        name: object.name.clone(),
        class: class.unwrap_or_default(),
        x: object.x.round() as i32,
        y: top.round() as i32,
        width: width.round() as u32,
        height: height.round() as u32,
    }
}
