//! Sound in the window. The machine plays on in silence when there is no device, and sound returns
//! by itself after a device has vanished.

#[cfg(feature = "audio")]
mod device;
#[cfg(feature = "audio")]
mod queue;

use std::time::{Duration, Instant};

use device::Device;

use crate::capture::SAMPLE_RATE;

/// The period to ask of a device, which holds two of them.
const PERIOD: Duration = Duration::from_millis(8);
/// On a host too busy for that, late sound is better than broken sound: so many underruns between
/// two check-ups double the period, up to a limit.
const TOO_MANY_UNDERRUNS: u32 = 3;
const LONGEST_PERIOD: Duration = Duration::from_millis(32);
/// How often the device is checked, or looked for after it has vanished.
const CHECK_UP: Duration = Duration::from_secs(2);

#[cfg(not(feature = "audio"))]
mod device {
    use std::time::{Duration, Instant};

    /// A build without sound has no device.
    pub struct Device {
        pub source_rate: u32,
    }

    impl Device {
        pub fn open(_: Option<u32>, _: Duration) -> anyhow::Result<Self> {
            anyhow::bail!("this build has no sound (its `audio` feature is off)")
        }

        pub fn is_lost(&self, _: Instant) -> bool {
            false
        }

        pub fn take_underruns(&self) -> u32 {
            0
        }

        pub fn play(&mut self, _: &[[i16; 2]], _: Instant) {}
    }
}

/// Wherever sound goes.
pub struct Speaker {
    device: Option<Device>,
    rate: u32,
    period: Duration,
    /// When the next check-up is due, if there has ever been a device.
    check_up: Option<Instant>,
    news: Option<String>,
}

impl Speaker {
    /// A speaker that makes no sound and looks for no device.
    pub fn silent() -> Self {
        Self { device: None, rate: SAMPLE_RATE, period: PERIOD, check_up: None, news: None }
    }

    /// The host's default device, if there is one.
    pub fn open() -> Self {
        match Device::open(None, PERIOD) {
            Ok(device) => Self {
                rate: device.source_rate,
                device: Some(device),
                check_up: Some(Instant::now() + CHECK_UP),
                ..Self::silent()
            },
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

    /// Replaces a device that has gone or stutters, and gives any news for the user.
    pub fn tend(&mut self, now: Instant) -> Option<String> {
        if self.check_up.is_some_and(|due| due <= now) {
            self.check_up = Some(now + CHECK_UP);
            let had_device = self.device.is_some();
            self.device.take_if(|device| device.is_lost(now));
            let stutters = |device: &mut Device| device.take_underruns() >= TOO_MANY_UNDERRUNS;
            if self.period < LONGEST_PERIOD && self.device.take_if(stutters).is_some() {
                self.period *= 2;
            }
            if self.device.is_none() {
                self.device = Device::open(Some(self.rate), self.period).ok();
            }
            if had_device && self.device.is_none() {
                self.news = Some("Playing in silence: the sound device has gone".into());
            }
        }
        self.news.take()
    }
}
