//! A component that outlives the drawing of its page, and gets each later drawing's properties through a signal.

use leptos::prelude::*;
use leptos::tachys::html::attribute::Attribute;
use leptos::tachys::html::attribute::any_attribute::AnyAttribute;
use leptos::tachys::hydration::Cursor;
use leptos::tachys::view::any_view::AnyViewState;
use leptos::tachys::view::{Position, PositionState};
use web_sys::{Element, Node};

pub struct Kept<P> {
    pub props: P,
    pub component: fn(ReadSignal<P>) -> AnyView,
}

pub struct KeptState<P> {
    view: AnyViewState,
    props: WriteSignal<P>,
    /// It has no parent, whose next run would dispose of the component's signals.
    _owner: Owner,
}

impl<P: Send + Sync + 'static> Render for Kept<P> {
    type State = KeptState<P>;

    fn build(self) -> KeptState<P> {
        let owner = Owner::default();
        let (view, props) = owner.with(|| {
            let (read, write) = signal(self.props);
            (untrack(|| (self.component)(read).build()), write)
        });
        KeptState { view, props, _owner: owner }
    }

    fn rebuild(self, state: &mut KeptState<P>) {
        state.props.set(self.props);
    }
}

impl<P> Mountable for KeptState<P> {
    fn unmount(&mut self) {
        self.view.unmount();
    }

    fn mount(&mut self, parent: &Element, marker: Option<&Node>) {
        self.view.mount(parent, marker);
    }

    fn insert_before_this(&self, child: &mut dyn Mountable) -> bool {
        self.view.insert_before_this(child)
    }

    fn elements(&self) -> Vec<Element> {
        self.view.elements()
    }
}

// Leptos asks for the rest of every view. It serves attribute spreading and server rendering, and we use neither.

impl<P: Send + Sync + 'static> AddAnyAttr for Kept<P> {
    type Output<A: Attribute> = Self;

    fn add_any_attr<A: Attribute>(self, _: A) -> Self::Output<A> {
        self
    }
}

impl<P: Send + Sync + 'static> RenderHtml for Kept<P> {
    type AsyncOutput = Self;
    type Owned = Self;
    const MIN_LENGTH: usize = 0;

    fn dry_resolve(&mut self) {}

    async fn resolve(self) -> Self {
        self
    }

    fn to_html_with_buf(self, _: &mut String, _: &mut Position, _: bool, _: bool, _: Vec<AnyAttribute>) {}

    fn hydrate<const FROM_SERVER: bool>(self, _: &Cursor, _: &PositionState) -> KeptState<P> {
        self.build()
    }

    fn into_owned(self) -> Self {
        self
    }
}
