//! Code that is not in the first download. A release build's splitter moves all that only such code calls to `rest.wasm`.

use super::flow::Present;
use super::layout::Awaited;
use crate::data::{Ask, Asked, Round, Tab, Unanswered, use_answer};
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use leptos::prelude::*;
use wasm_split_helpers::SplitLoaderError;

const RETRY_EVERY_S: u32 = 2;

pub type Draw<A> = fn(A) -> AnyView;

pub struct Code<A>(pub fn() -> LocalBoxFuture<'static, Result<Draw<A>, SplitLoaderError>>);

/// The [`Code`] of a function that draws. `$name` must be unique.
macro_rules! code {
    ($name:ident: $argument:ty => $draw:expr) => {{
        type Loaded = Result<$crate::components::lazy::Draw<$argument>, wasm_split_helpers::SplitLoaderError>;
        #[cfg(not(debug_assertions))]
        #[wasm_split_helpers::wasm_split(rest, fallible)]
        fn $name() -> Loaded {
            Ok($draw)
        }
        #[cfg(debug_assertions)]
        async fn $name() -> Loaded {
            Ok($draw)
        }
        $crate::components::lazy::Code(|| Box::pin($name()))
    }};
}

pub(crate) use code;

#[component]
pub fn Lazy<A: Clone + Send + Sync + 'static>(code: Code<A>, argument: A) -> impl IntoView {
    let loaded = use_answer(move || Some(Same(code.0)));
    let waiting = move || view! { <Awaited answer=loaded what="Loading the page…" /> };
    let draw = move |draw: Memo<Same<Draw<A>>>| draw.get_untracked().0(argument.clone());
    view! { <Present value=loaded fallback=waiting children=draw /> }
}

/// Pointers to functions cannot be compared, and this one never changes.
#[derive(Clone)]
struct Same<F>(F);

impl<F> PartialEq for Same<F> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<A: 'static> Ask for Same<fn() -> LocalBoxFuture<'static, Result<Draw<A>, SplitLoaderError>>> {
    type Answer = Same<Draw<A>>;

    fn round(&self, tab: Tab) -> Round {
        Round { tick: tab.data.seconds_visible() / RETRY_EVERY_S, ..Round::default() }
    }

    fn ask(self, _: Tab) -> Option<Asked<Self::Answer>> {
        let failed = |_| Unanswered::Refused("the code of this page could not be loaded. Trying again".to_owned());
        Some(self.0().map(move |draw| draw.map(Same).map_err(failed)).boxed_local())
    }
}
