//! Where the user was on a page, so that Back can return there.

use super::focus::{elements, focus_in_place, link_within};
use leptos::prelude::*;
use web_sys::Element;

/// Names an element that scrolls by itself.
const FRAME: &str = "data-frame";

pub struct Place {
    window: Option<f64>,
    frames: Vec<Frame>,
    link: Option<FocusedLink>,
}

struct Frame {
    name: String,
    top: i32,
    left: i32,
}

struct FocusedLink {
    href: String,
    frame: Option<String>,
}

impl Place {
    pub fn now() -> Self {
        let frame = |element: Element| {
            Some(Frame { name: element.get_attribute(FRAME)?, top: element.scroll_top(), left: element.scroll_left() })
        };
        let link = |element: Element| {
            let around = element.closest(&format!("[{FRAME}]")).ok()?;
            Some(FocusedLink {
                href: element.get_attribute("href")?,
                frame: around.and_then(|one| one.get_attribute(FRAME)),
            })
        };
        Self {
            window: window().scroll_y().ok(),
            frames: frames().filter_map(frame).collect(),
            link: document().active_element().and_then(link),
        }
    }

    /// Restores the parts that are drawn by now, and tells whether that was the last of them.
    pub fn restore(&mut self) -> bool {
        self.frames.retain(|frame| {
            let Some(element) = frame_named(&frame.name) else { return true };
            element.scroll_to_with_x_and_y(frame.left.into(), frame.top.into());
            false
        });
        if let Some(top) = self.window {
            window().scroll_to_with_x_and_y(0.0, top);
            // The page grows as its tables come.
            self.window.take_if(|_| self.frames.is_empty());
        }
        if let Some(element) = self.link.as_ref().and_then(FocusedLink::find) {
            focus_in_place(&element);
            self.link = None;
        }
        self.window.is_none() && self.link.as_ref().is_none_or(|link| link.frame.is_none())
    }
}

impl FocusedLink {
    fn find(&self) -> Option<Element> {
        let area = match &self.frame {
            Some(name) => frame_named(name)?,
            None => main()?,
        };
        link_within(&area, &self.href)
    }
}

fn main() -> Option<Element> {
    document().query_selector("main").ok()?
}

fn frames() -> impl Iterator<Item = Element> {
    main().into_iter().flat_map(|main| elements(&main, &format!("[{FRAME}]")))
}

fn frame_named(name: &str) -> Option<Element> {
    frames().find(|frame| frame.get_attribute(FRAME).as_deref() == Some(name))
}
