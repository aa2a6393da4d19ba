//! The one table. It is filtered, sorted and given columns through the route, and draws only the rows in view.

mod body;
mod column_menu;
mod tools;

use super::flow::{Found, When, ever};
use super::layout::{Card, Loading};
use super::prose::{Empty, Footnote};
use crate::data::{AskAbout, Asked, Derived, KeptSnapshot, KeptTasks, Tab, use_answer};
use crate::router::use_router;
use body::{Body, WINDOWED_HEIGHT};
use column_menu::ColumnMenu;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::table::{Arrangement, Rows, Table};
use model::pace::Job;
use model::words::count;
use std::sync::Arc;
use tools::{Exports, FilterBox};

/// A table with no more rows than this is taken in at a glance.
const FEW: usize = 6;

#[component]
pub fn DataTable(
    #[prop(into)] label: Signal<String>,
    table: Derived<Table>,
    /// Starts its keys in the route. A page's main table has none.
    #[prop(optional)]
    prefix: &'static str,
    /// The page applies the filter itself. This is the field's hint.
    #[prop(optional)]
    filtered_by_page: Option<&'static str>,
    /// Comes before the total of the rows, if the table has one.
    #[prop(optional)]
    total_lead: &'static str,
    /// It is not drawn until it has had a row.
    #[prop(optional)]
    only_with_rows: bool,
    /// On a phone, each row is a list of its cells, so that none is off the screen.
    #[prop(optional)]
    stacks: bool,
    /// Beside its own tools.
    #[prop(optional, into)]
    controls: ViewFn,
    /// Below the rows.
    #[prop(optional)]
    children: Option<ChildrenFn>,
) -> impl IntoView {
    let route = use_router().route;
    let arrangement = Memo::new(move |_| Arrangement::read(&route.read().query, prefix));
    let filter = Memo::new(move |_| arrangement.read().filter.clone());
    let length = table.show(|_, table| table.length);
    let has_filter = ever(move || length.get() > FEW || !filter.read().is_empty() || filtered_by_page.is_some());
    let is_drawn = ever(move || !only_with_rows || length.get() > 0);
    let rows = use_answer(table.query(move |_, table| {
        let (table, mut arrangement) = (table.clone(), arrangement.get());
        if filtered_by_page.is_some() {
            arrangement.filter.clear();
        }
        Some(Arrange(table, arrangement))
    }));
    let aside = move || {
        view! {
            {controls.run()}
            <Found value=rows let:rows>{rows.show(|_, rows| tally(rows))}</Found>
            <When holds=has_filter>
                <FilterBox label prefix filter hint=filtered_by_page.unwrap_or("Filter") />
            </When>
            <ColumnMenu table prefix arrangement />
            <Found value=rows let:rows><Exports label rows /></Found>
        }
    };
    let (aside, children) = (StoredValue::new(aside), StoredValue::new(children));
    let pending = || view! { <div style:height=WINDOWED_HEIGHT><Loading what="Arranging the rows…" /></div> };
    view! {
        <When holds=is_drawn>
            <Card title=label aside=aside.get_value()>
                <Found value=rows fallback=pending let:rows>
                    <When holds=rows.show(|_, rows| !rows.is_empty())>
                        <Body label prefix rows arrangement stacks />
                    </When>
                    <Empty text=rows.show(move |_, rows| why_empty(rows, &filter.read())) />
                    <Footnote text=rows.show(move |_, rows| total(rows, total_lead)) />
                </Found>
                {children.get_value().map(|children| children())}
            </Card>
        </When>
    }
}

struct Arrange(Arc<Table>, Arrangement);

impl AskAbout for Arrange {
    type Answer = Rows;

    fn ask(self: Arc<Self>, _: Arc<KeptSnapshot>, _: Option<Arc<KeptTasks>>, tab: Tab) -> Asked<Arc<Rows>> {
        let job = Job::new(async move |pace| Rows::arrange(self.0.clone(), self.1.clone(), pace).await);
        Box::pin(async move { Ok(Arc::new(tab.jobs.in_slices("Arranging the rows", job).await)) })
    }
}

fn tally(rows: &Rows) -> Option<String> {
    (!rows.arrangement.filter.is_empty()).then(|| format!("{} of {}", count(rows.len()), count(rows.table.length)))
}

fn why_empty(rows: &Rows, filter: &str) -> PageText {
    match (rows.is_empty(), filter) {
        (false, _) => PageText::default(),
        (true, "") => rows.table.when_empty.as_str().into(),
        (true, _) => format!("Nothing matches “{filter}”. Shorten or clear the filter.").into(),
    }
}

fn total(rows: &Rows, lead: &str) -> PageText {
    rows.total.as_ref().filter(|_| !rows.is_empty()).map(|total| format!("{lead} {total}.")).into()
}
