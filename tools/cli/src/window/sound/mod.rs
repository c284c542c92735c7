//! Sound in the window. The machine plays on in silence when there is no device, and sound returns
//! by itself after a device has vanished.

#[cfg(feature = "audio")]
mod device;
#[cfg(feature = "audio")]
mod queue;

use std::time::{Duration, Instant};

use device::Device;

use crate::capture::SAMPLE_RATE;

/// How often to look for a device to replace one that vanished.
const RETRY: Duration = Duration::from_secs(2);

#[cfg(not(feature = "audio"))]
mod device {
    /// A build without sound has no device.
    pub struct Device {
        pub source_rate: u32,
    }

    impl Device {
        pub fn open(_: Option<u32>) -> anyhow::Result<Self> {
            anyhow::bail!("this build has no sound (its `audio` feature is off)")
        }

        pub fn is_lost(&self, _: std::time::Instant) -> bool {
            false
        }

        pub fn play(&mut self, _: &[[i16; 2]], _: std::time::Instant) {}
    }
}

/// Wherever sound goes.
pub struct Speaker {
    device: Option<Device>,
    rate: u32,
    retry: Option<Instant>,
    news: Option<String>,
}

impl Speaker {
    /// A speaker that makes no sound and looks for no device.
    pub fn silent() -> Self {
        Self { device: None, rate: SAMPLE_RATE, retry: None, news: None }
    }

    /// The host's default device, if there is one.
    pub fn open() -> Self {
        match Device::open(None) {
            Ok(device) => Self { rate: device.source_rate, device: Some(device), ..Self::silent() },
            Err(why) => Self { news: Some(format!("Playing in silence: {why}")), ..Self::silent() },
        }
    }

    /// The samples a second that the machine should make.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Plays the sound of the frame that fell due at `due`.
    pub fn play(&mut self, samples: &[[i16; 2]], due: Instant) {
        if let Some(device) = &mut self.device {
            device.play(samples, due);
        }
    }

    /// Replaces a device that has gone, and gives any news for the user.
    pub fn tend(&mut self, now: Instant) -> Option<String> {
        if self.device.take_if(|device| device.is_lost(now)).is_some() {
            self.news = Some("Playing in silence: the sound device has gone".into());
            self.retry = Some(now);
        }
        if self.retry.is_some_and(|retry| retry <= now) {
            self.device = Device::open(Some(self.rate)).ok();
            self.retry = self.device.is_none().then(|| now + RETRY);
        }
        self.news.take_if(|_| self.device.is_none())
    }
}
