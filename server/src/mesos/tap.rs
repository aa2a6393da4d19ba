//! Hands a reply to another thread while it is still arriving. The download never waits for that thread.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, Sender, channel};

pub struct Tap {
    sender: Sender<Vec<u8>>,
    sent: usize,
}

/// Ends when the tap is dropped.
pub struct Arriving {
    receiver: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

pub fn tap() -> (Tap, Arriving) {
    let (sender, receiver) = channel();
    (Tap { sender, sent: 0 }, Arriving { receiver, current: Cursor::default() })
}

impl Tap {
    /// Takes all that has come so far, and passes on what is new.
    pub fn pass_on(&mut self, so_far: &[u8]) {
        // A reader that has given up needs no more.
        let _ = self.sender.send(so_far.get(self.sent..).unwrap_or_default().to_vec());
        self.sent = so_far.len();
    }
}

impl Read for Arriving {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64
            && let Ok(next) = self.receiver.recv()
        {
            self.current = Cursor::new(next);
        }
        self.current.read(buffer)
    }
}
