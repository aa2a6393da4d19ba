//! The constraints of the what-if form. A constraint has no id, and only the user moves one, so here a place is a key.

use super::subject::Subject;
use crate::components::controls::{Button, Select, TextField, option};
use crate::components::flow::{Present, When, part};
use crate::data::{Derived, show};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Constraint, Groups, Predicate, Selector};
use model::explain::{Field, without_regex};
use model::gates::Analysis;
use model::order::{Ordered, natural_key};
use model::search::Needle;

const MOST_SUGGESTIONS: usize = 50;
const MOST_NAMES: usize = 200;

/// What all the fields share.
#[derive(Clone, Copy)]
struct Form {
    subject: Derived<Subject>,
    groups: Memo<Groups>,
    names: Memo<Vec<String>>,
    on_change: Callback<(Groups,)>,
    /// As they were before each removal since the last other change.
    before_removals: RwSignal<Vec<Groups>>,
}

impl Form {
    fn change(self, change: impl FnOnce(&mut Groups)) {
        let mut groups = self.groups.get_untracked();
        change(&mut groups);
        groups.retain(|group| !group.is_empty());
        self.before_removals.write().clear();
        self.on_change.run((groups,));
    }

    fn remove(self, group: usize, place: usize) {
        let earlier = [self.before_removals.get_untracked(), vec![self.groups.get_untracked()]].concat();
        self.change(|groups| drop(groups[group].remove(place)));
        self.before_removals.set(earlier);
    }

    fn undo_removal(self) {
        let earlier = self.before_removals.write().pop();
        earlier.into_iter().for_each(|groups| self.on_change.run((groups,)));
    }

    fn blank_constraint(self) -> Constraint {
        let selector = self.names.read_untracked().first().map_or(Selector::Hostname, |name| Selector::parse(name));
        Constraint { selector, predicate: Predicate::Equals, operand: String::new() }
    }
}

#[component]
pub fn ConstraintEditor(subject: Derived<Subject>, #[prop(into)] on_change: Callback<(Groups,)>) -> impl IntoView {
    let groups = subject.show(|_, subject| {
        subject.edit.constraints.clone().or_else(|| subject.real.request().constraints.clone()).unwrap_or_default()
    });
    let names = show(|snapshot| {
        let own = [Selector::Hostname, Selector::Zone, Selector::Region].map(|one| one.to_string());
        snapshot.cluster.attribute_names().into_iter().take(MOST_NAMES).map(str::to_owned).chain(own).collect_vec()
    });
    let form = Form { subject, groups, names, on_change, before_removals: RwSignal::default() };
    let add = move || form.change(|groups| groups.push(vec![form.blank_constraint()]));
    view! {
        <div class="grid grid-cols-1 gap-1.5">
            <For each=move || 0..groups.read().len() key=|group| *group let:group><GroupFields form group /></For>
        </div>
        <div class="-mt-2 flex justify-between">
            <Button class="action" on_click=add>
                {move || if groups.read().is_empty() { "+ Add a constraint" } else { "+ Or another group" }}
            </Button>
            <When holds=move || !form.before_removals.read().is_empty()>
                <Button class="action" on_click=move || form.undo_removal()>"Undo the removal"</Button>
            </When>
        </div>
    }
}

#[component]
fn GroupFields(form: Form, group: usize) -> impl IntoView {
    let places = move || 0..form.groups.read().get(group).map_or(0, Vec::len);
    let add = move || form.change(|groups| groups[group].push(form.blank_constraint()));
    view! {
        {(group > 0).then(|| view! { <p class="text-xs text-muted">"or all of these:"</p> })}
        <For each=places key=|place| *place let:place>
            <Present value=move || form.groups.read().get(group)?.get(place).cloned() let:constraint>
                <ConstraintFields form group place constraint />
            </Present>
        </For>
        <Button class="action w-fit" on_click=add>"+ And"</Button>
    }
}

#[component]
fn ConstraintFields(form: Form, group: usize, place: usize, constraint: Memo<Constraint>) -> impl IntoView {
    let error = form.subject.show(move |_, subject| subject.error(Field::Constraint(group, place)));
    let is_named = move || constraint.read().selector.noun().starts_with(|first| first != '@');
    let plainer = show(move |snapshot| without_regex(&snapshot.cluster, &form.groups.read(), group, place));
    let values = show(move |snapshot| values(&snapshot.cluster, &constraint.read()));
    let set_name = move |text: String| form.change(|groups| groups[group][place].selector = Selector::parse(&text));
    let set_value = move |text| form.change(|groups| groups[group][place].operand = text);
    let set_test = move |name: String| {
        if let Some(test) = Predicate::named(&name) {
            form.change(|groups| groups[group][place].predicate = test);
        }
    };
    let remove = move || form.remove(group, place);
    view! {
        <div class="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-1.5 max-sm:mb-2 sm:grid-cols-[minmax(0,2fr)_auto_minmax(0,3fr)_auto]">
            <TextField label="Attribute" value=part(constraint, |one| one.selector.to_string()) suggestions=form.names
                error=move || error.get().filter(|_| !is_named()) on_input=set_name />
            <Select label="Test" options=Predicate::ALL.map(|test| option(test.name(), test.symbol())).to_vec()
                chosen=part(constraint, |one| one.predicate.name().to_owned()) on_change=set_test />
            <div class="min-w-0">
                <When holds=part(constraint, |one| one.predicate.has_operand())>
                    <TextField label="Value" value=part(constraint, |one| one.operand.clone()) suggestions=values
                        error=move || error.get().filter(|_| is_named()) on_input=set_value />
                </When>
                <Present value=plainer let:plainer>
                    <Button class="action" on_click=move || form.change(|groups| *groups = plainer.get_untracked())>
                        "List the values that it matches"
                    </Button>
                </Present>
            </div>
            <Button class="action h-8" on_click=remove>"Remove"</Button>
        </div>
    }
}

fn values(cluster: &Analysis, constraint: &Constraint) -> Vec<String> {
    let (column, typed) = (cluster.evaluator().column(cluster, &constraint.selector), Needle::new(&constraint.operand));
    let is_few = column.values.len() <= MOST_SUGGESTIONS;
    let values = column.texts(cluster).filter(|value| is_few || typed.is_in(value)).take(MOST_SUGGESTIONS);
    values.ordered_by_key(|value| natural_key(value)).map(str::to_owned).collect()
}
