use crate::components::controls::{Select, TextField, option};
use crate::components::coverage::Needs;
use crate::components::flow::When;
use crate::components::layout::{Answer, Heading, Notice, Wrapped};
use crate::components::links::{Chip, Chips};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::{framework_link, list_tasks, task_table};
use crate::data::{derive, show, use_answer};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::ev::FocusEvent;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::table::Arrangement;
use logic::table::{Cell, Table};
use model::cluster::{Part, TaskState};
use model::moment::TypedTime;
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::tasks::TaskFilter;
use model::tasks::{Group, KEPT_BY_MESOS, StateFilter, TaskList};
use model::words::{agree, count, plural, sentence};
use queries::links;
use queries::routing::Destination;
use queries::routing::params::OfService;
use queries::routing::params::{Filter, Tasks};
use queries::tab::server::ListTasks;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget};

const EACH: &str = "each-";

#[component]
pub fn TasksPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Tasks] otherwise="This source lists no tasks"><Listed /></Needs> }
}

#[component]
fn Listed() -> impl IntoView {
    let (asked, words) = (use_params::<Tasks>(), use_params::<Filter>());
    let (counted, route) = (use_params::<OfService>(), use_router().route);
    let filter = move |words| {
        let (ListTasks(filter), OfService { service, ended_from }) = (list_tasks(asked.get(), words), counted.get());
        let ended_from = if let Some(TypedTime::At(time)) = ended_from { Some(time) } else { None };
        ListTasks(TaskFilter { service, ended_from, ..filter })
    };
    let listed = use_answer(move || Some(filter(words.get().q)));
    // The lower table's filter searches all tasks too, and not only those that have been sent.
    let more_words = Memo::new(move |_| Arrangement::read(&route.read().query, EACH).filter);
    let narrowed = use_answer(move || {
        (!more_words.read().is_empty()).then(|| filter(format!("{} {}", words.get().q, more_words.get())))
    });
    let is_held = RwSignal::new(false);
    let each = held_while(is_held, move || narrowed.latest().or_else(|| listed.latest()).unwrap_or_default());
    let named = held_while(is_held, move || listed.latest().unwrap_or_default());
    let hold = move |event: FocusEvent| {
        is_held.set(event_target::<Element>(&event).matches("[data-row] :focus-visible").unwrap_or(false))
    };
    let release =
        move |event: FocusEvent| _ = is_held.try_update(|is_held| *is_held &= is_in_row(event.related_target()));
    // A link in a row may only change the filter.
    Effect::watch(move || route.track(), move |_, _, _| is_held.set(false), false);
    let stillness =
        move || PageText::from(is_held.get().then_some("The rows hold still while the keyboard is in them."));
    let counted_chip = move || {
        let OfService { service, ended_from } = counted.get();
        let label =
            service.into_iter().chain(ended_from.map(|_| "those that the finding counts".to_owned())).join(", ");
        Vec::from_iter((!label.is_empty()).then(|| Chip::narrowing(label, Destination::here(OfService::default()))))
    };
    let list = Memo::new(move |_| listed.latest().map(Arc::unwrap_or_clone));
    let of_list = move |part: fn(&TaskList) -> PageText| {
        Signal::derive(move || list.read().as_ref().map(part).unwrap_or_default())
    };
    let groups = derive(move |snapshot| group_table(snapshot, named.read().groups.clone(), asked.get()));
    view! {
        <Heading answer=move || Answer::new(list.read().as_ref().map_or("Tasks".to_owned(), headline), KEPT_BY_MESOS)><Pickers asked /></Heading>
        <Notice tone=Tone::Warn text=move || listed.refusal() />
        <When holds=move || list.read().is_some()>
            <Wrapped><Chips chips=move || chips(list.read().as_ref(), &asked.read()) /> <Chips chips=counted_chip /></Wrapped>
            <div class="contents" on:focusin=hold on:focusout=release>
            <DataTable label="Tasks by name" table=groups filtered_by_page="Name, id, host or message">
                <Footnote text=of_list(|list| shown_of(list.groups.len(), list.group_count, "names with the most failures")) />
            </DataTable>
            <DataTable label="Each task" prefix=EACH filtered_by_page="Name, id, host or message"
                table=derive(move |snapshot| task_table(snapshot, each.read().rows.clone()))>
                <Footnote text=move || shown_of(each.read().rows.len(), each.read().row_count, "tasks with the latest known times") />
                <Footnote text=stillness />
            </DataTable>
            </div>
        </When>
    }
}

fn held_while(
    is_held: RwSignal<bool>,
    latest: impl Fn() -> Arc<TaskList> + Send + Sync + 'static,
) -> Memo<Arc<TaskList>> {
    Memo::new(move |last: Option<&Arc<TaskList>>| match (latest(), is_held.get(), last) {
        (_, true, Some(last)) => last.clone(),
        (latest, ..) => latest,
    })
}

fn is_in_row(target: Option<EventTarget>) -> bool {
    target
        .and_then(|target| target.dyn_into::<Element>().ok())
        .is_some_and(|element| element.matches("[data-row] *").unwrap_or(false))
}

#[component]
fn Pickers(asked: Memo<Tasks>) -> impl IntoView {
    let router = use_router();
    let frameworks = show(|Snapshot { cluster, .. }| {
        let all = cluster.frameworks.iter_enumerated().map(|(id, one)| {
            // Removed frameworks often share a name, and then only their ids tell them apart.
            let key = framework_key(cluster, id);
            option(
                key,
                if one.label == one.name && key != one.name {
                    format!("{} ({})", one.name, key.rsplit('-').next().unwrap_or(key))
                } else {
                    one.label.clone()
                },
            )
        });
        [option("", "Every framework")].into_iter().chain(all).collect_vec()
    });
    let roles = show(|Snapshot { cluster, report, .. }| {
        let all = report.roles.outline.iter().map(|row| &cluster.roles[row.role].name).map(|name| option(name, name));
        [option("", "Every role")].into_iter().chain(all).collect_vec()
    });
    let with = move |change: &dyn Fn(Tasks) -> Tasks| Destination::here(change(asked.get_untracked()));
    view! {
        <Select label="Framework" options=frameworks chosen=move || asked.get().framework.unwrap_or_default()
            on_change=move |name: String| router.go(with(&|asked| Tasks { framework: Some(name.clone()), ..asked })) />
        <Select label="Role" options=roles chosen=move || asked.get().role.unwrap_or_default()
            on_change=move |name: String| router.go(with(&|asked| Tasks { role: Some(name.clone()), ..asked })) />
        <TextField label="Agent" placeholder="Any agent" value=move || asked.get().agent.unwrap_or_default()
            on_input=move |name: String| router.amend(with(&|asked| Tasks { agent: Some(name.clone()), ..asked })) />
    }
}

fn headline(list: &TaskList) -> String {
    let [_, running, .., bad, _] = list.counts;
    let running = format!("{} {} running", plural(running, "task"), agree(running, "is", "are"));
    if bad == 0 { running } else { format!("{running}, and {} {} ended badly", count(bad), agree(bad, "has", "have")) }
}

fn shown_of(shown: usize, all: usize, what: &str) -> PageText {
    (shown < all)
        .then(|| format!("These are the {} {what}, of {}. Narrow the list to see others.", count(shown), count(all)))
        .into()
}

fn label(state: StateFilter) -> String {
    state.id().replace('_', " ")
}

fn chips(list: Option<&TaskList>, asked: &Tasks) -> Vec<Chip> {
    let chosen = asked.state.unwrap_or_default();
    let to = |state: StateFilter| {
        Destination::here(Tasks { state: Some(state).filter(|&state| state != StateFilter::All), ..asked.clone() })
    };
    let usual = StateFilter::USUAL.into_iter().zip(list.map(|list| list.counts).into_iter().flatten());
    let usual = usual.map(|(state, number)| {
        Chip::new(state.id(), format!("{} {}", label(state), count(number)), to(state), state == chosen)
    });
    let other = (!StateFilter::USUAL.contains(&chosen))
        .then(|| Chip::new("state", label(chosen) + " ×", to(StateFilter::All), true));
    let name =
        asked.name.as_ref().map(|name| Chip::narrowing(name, Destination::here(Tasks { name: None, ..asked.clone() })));
    usual.chain(other).chain(name).collect()
}

fn group_table(snapshot: &Snapshot, groups: Vec<Group>, asked: Tasks) -> Table {
    let of_group = move |group: &Group, state: Option<StateFilter>| {
        Destination::here(Tasks {
            state,
            name: Some(group.name.clone()),
            framework: Some(group.framework.key.clone()),
            ..asked.clone()
        })
    };
    let to_all = of_group.clone();
    let mut table =
        Table::of(snapshot, groups.clone(), |_, group: &Group| format!("{} {}", group.framework.key, group.name))
            .name("name", "Name", 12, move |_, group| Cell::plain(&group.name).linked(to_all(group, None)))
            .name("framework", "Framework", 9, |_, group| Cell::sentence(framework_link(&group.framework)));
    for (place, state) in StateFilter::USUAL.into_iter().enumerate() {
        let (to, is_rare) =
            (of_group.clone(), matches!(state, StateFilter::Pending | StateFilter::Only(TaskState::Unreachable)));
        let title = sentence(&label(state));
        table = table
            .number(state.id(), title.trim_end_matches('.'), 6, move |_, group| {
                Cell::count_of(Some(group.counts[place]), to(group, Some(state)))
            })
            .only_if(state != StateFilter::Ended && (!is_rare || groups.iter().any(|group| group.counts[place] > 0)));
    }
    table
        .remark("last_failure", "Last failure", 18, |_, group| match &group.last_bad_end {
            Some(task) => Cell::plain(task.why().unwrap_or(task.state.label())).linked(links::run(task)),
            None => Cell::default(),
        })
        .when_empty("No task matches.")
        .build()
}
