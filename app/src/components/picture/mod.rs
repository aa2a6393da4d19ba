//! The one component that draws every picture. `logic::picture` lays them out.

mod card;
mod hover;
mod svg;

use crate::data::{Derived, use_hues};
use crate::host;
pub use card::PictureCard;
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use logic::picture::{Frame, Picture, Steady};
use model::snapshot::Snapshot;
use std::sync::Arc;

/// What a card leaves of an A4 or Letter page, in CSS pixels.
const ON_PAPER: f32 = 680.0;

/// A picture that follows its data and the room that it has.
#[derive(Clone, Copy)]
pub struct Drawing {
    room: NodeRef<Div>,
    picture: Memo<Picture>,
}

impl Drawing {
    pub fn of<T: Send + Sync>(
        data: Derived<T>,
        lay_out: impl Fn(&Snapshot, &Arc<T>, Frame) -> Picture + Send + Sync + 'static,
    ) -> Self {
        let (room, hues, steady) = (NodeRef::new(), use_hues(), StoredValue::new(Steady::default()));
        let width = width_of(room);
        let picture = data.show(move |snapshot, data| {
            let Some(width) = width.get() else { return Picture::default() };
            lay_out(snapshot, data, Frame { width, hues: &hues.read(), steady: &mut steady.write_value() })
        });
        Self { room, picture }
    }
}

/// `None` until it is in the page, so that nothing is laid out twice.
fn width_of(room: NodeRef<Div>) -> Memo<Option<f32>> {
    let (resized, is_printing) = (Trigger::new(), RwSignal::new(false));
    let listeners = [
        window_event_listener(ev::resize, move |_| resized.notify()),
        window_event_listener(ev::beforeprint, move |_| is_printing.set(true)),
        window_event_listener(ev::afterprint, move |_| is_printing.set(false)),
    ];
    on_cleanup(|| listeners.into_iter().for_each(WindowListenerHandle::remove));
    let measured = RwSignal::new(None);
    Effect::new(move || {
        resized.track();
        if let Some(room) = room.get() {
            measured.set(Some(host::width_of(&room)));
        }
    });
    Memo::new(move |_| if is_printing.get() { Some(ON_PAPER) } else { measured.get() })
}
