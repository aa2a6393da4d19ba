//! The what-if form. Each field rewrites the edit in the route.

use super::{Subject, with_edit};
use crate::components::controls::{OnText, TextField, button, checkbox, disclosure, labelled, listing, select};
use crate::components::layout::{Tone, boxed, card, footnote, notice, wrapped};
use crate::components::prose::{maybe, words};
use crate::routing::Router;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Capability, Constraint, Groups, Predicate, Selector};
use model::explain::{Edit, Field, QuotaEdit, as_mesos_json, json_caveat};
use model::order::Ordered;
use model::search::Needle;
use model::words::natural_key;

const MOST_SUGGESTIONS: usize = 50;

fn amend(router: Router, change: impl FnOnce(&mut Edit)) {
    router.amend(|route| {
        let mut edit = Edit::from_pairs(&route.query);
        change(&mut edit);
        with_edit(route.with("edit", "1"), &edit)
    });
}

impl Subject {
    fn error(&self, field: Field) -> Option<String> {
        self.errors.iter().find(|error| error.0 == field).map(|error| error.1.clone())
    }
}

pub fn editor(ui: &Ui, subject: &Subject) -> AnyView {
    let calls = as_mesos_json(ui, subject.real.request(), subject.shown.request());
    let caveat =
        json_caveat(ui, subject.real.request()).map(|caveat| notice(Tone::Warn, "", words(caveat), Vec::new()));
    let json = caveat
        .into_iter()
        .chain(calls.into_iter().map(|(title, json)| listing("Copy JSON", words(title), json)))
        .collect();
    let body = vec![
        fieldset("Constraints", constraints(ui, subject)),
        fieldset("Framework", framework(ui, subject)),
        maybe(quota(ui, subject).map(|fields| fieldset("Quota", fields))),
        disclosure("Show it as the JSON that Mesos takes".to_owned(), json),
    ];
    card("Edit and try", Vec::new(), body)
}

fn fieldset(legend: &'static str, fields: Vec<AnyView>) -> AnyView {
    view! {
        <fieldset class="grid min-w-0 grid-cols-1 gap-2 border-t border-line pt-1">
            <legend class="pr-2 text-xs font-medium text-muted">{legend}</legend>
            {fields}
        </fieldset>
    }
    .into_any()
}

/// Changes the groups on screen.
#[derive(Clone)]
struct Changer(Router, Groups);

impl Changer {
    fn change(&self, change: impl FnOnce(&mut Groups)) {
        let mut groups = self.1.clone();
        change(&mut groups);
        groups.retain(|group| !group.is_empty());
        amend(self.0, |edit| edit.constraints = Some(groups));
    }

    fn on_click(&self, change: impl Fn(&mut Groups) + Send + 'static) -> impl Fn() + Send + 'static {
        let changer = self.clone();
        move || changer.change(&change)
    }

    fn on_text(&self, (group, place): (usize, usize), change: fn(&mut Constraint, String)) -> OnText {
        let changer = self.clone();
        Box::new(move |text| changer.change(|groups| change(&mut groups[group][place], text)))
    }
}

fn constraints(ui: &Ui, subject: &Subject) -> Vec<AnyView> {
    let groups =
        subject.edit.constraints.clone().or_else(|| subject.real.request().constraints.clone()).unwrap_or_default();
    let changer = Changer(ui.router, groups);
    let names = ui.loaded.remember("attribute names", "", || {
        let own = [Selector::Hostname, Selector::Zone, Selector::Region].map(|one| one.to_string());
        ui.attribute_names().into_iter().map(str::to_owned).chain(own).collect_vec()
    });
    let fresh =
        Constraint { selector: Selector::parse(&names[0]), predicate: Predicate::Equals, operand: String::new() };
    let group = |(group, all): (usize, &Vec<Constraint>)| {
        let lines = (0..all.len()).map(|place| constraint(ui, subject, &changer, (group, place), &names));
        let fresh = fresh.clone();
        let add = button("action w-fit", "+ And", changer.on_click(move |groups| groups[group].push(fresh.clone())));
        let or = maybe((group > 0).then(|| footnote(words("or all of these:"))));
        boxed("grid grid-cols-1 gap-1.5", vec![or, boxed("grid grid-cols-1 gap-1.5", lines.collect()), add])
    };
    let groups = boxed("grid grid-cols-1 gap-1.5", changer.1.iter().enumerate().map(group).collect());
    let label = if changer.1.is_empty() { "+ Add a constraint" } else { "+ Or another group" };
    vec![groups, button("action -mt-2 w-fit", label, changer.on_click(move |groups| groups.push(vec![fresh.clone()])))]
}

fn constraint(ui: &Ui, subject: &Subject, changer: &Changer, at: (usize, usize), names: &[String]) -> AnyView {
    let (one, id) = (&changer.1[at.0][at.1], format!("{}-{}", at.0, at.1));
    let error = subject.error(Field::Constraint(at.0, at.1));
    let (name_error, value_error) = if one.selector.noun().is_empty() { (error, None) } else { (None, error) };
    let suggestions = names.iter().take(4 * MOST_SUGGESTIONS).cloned().collect();
    let name = TextField {
        suggestions,
        error: name_error,
        ..TextField::named(&format!("name-{id}"), "Attribute", &one.selector.to_string())
    };
    let tests = Predicate::ALL.map(|test| (test.name().to_owned(), test.symbol().to_owned())).into();
    let value = one.predicate.has_operand().then(|| {
        let (column, typed) = (ui.evaluator().column(ui, &one.selector), Needle::new(&one.operand));
        let is_few = column.values.len() <= MOST_SUGGESTIONS;
        let values = column.texts(ui).filter(|value| is_few || typed.is_in(value)).take(MOST_SUGGESTIONS);
        let suggestions = values.ordered_by_key(|value| natural_key(value)).map(str::to_owned).collect();
        let field = TextField {
            suggestions,
            error: value_error,
            ..TextField::named(&format!("value-{id}"), "Value", &one.operand)
        };
        field.view(changer.on_text(at, |one, text| one.operand = text))
    });
    let set_test =
        |one: &mut Constraint, name: String| one.predicate = Predicate::named(&name).unwrap_or(one.predicate);
    let fields = vec![
        name.view(changer.on_text(at, |one, text| one.selector = Selector::parse(&text))),
        select("Test", tests, one.predicate.name(), changer.on_text(at, set_test)),
        boxed("min-w-0", vec![maybe(value)]),
        button("action h-8", "Remove", changer.on_click(move |groups| drop(groups[at.0].remove(at.1)))),
    ];
    boxed(
        "grid grid-cols-[minmax(0,1fr)_auto] items-start gap-1.5 max-sm:mb-2 sm:grid-cols-[minmax(0,2fr)_auto_minmax(0,3fr)_auto]",
        fields,
    )
}

fn framework(ui: &Ui, subject: &Subject) -> Vec<AnyView> {
    let (router, real, edit) = (ui.router, subject.real.request(), &subject.edit);
    let has = edit.capabilities.unwrap_or(real.capabilities);
    let capability = |one: Capability| {
        let set = move |on| amend(router, |edit| edit.capabilities = Some(has.with(one, on)));
        checkbox(one.name().to_owned(), has.has(one), Box::new(set))
    };
    let flag = |label: &str, is_on, set: fn(&mut Edit, bool)| {
        checkbox(label.to_owned(), is_on, Box::new(move |on| amend(router, |edit| set(edit, on))))
    };
    let awake = (!real.is_asking())
        .then(|| flag("It is connected and asks for offers", edit.awake, |edit, on| edit.awake = on));
    let minimum = real.minimum.as_ref().map(|own| {
        let label = format!("Without its own minimum of {}", ui.say_minimum(own));
        flag(&label, edit.default_minimum, |edit, on| edit.default_minimum = on)
    });
    let role = TextField {
        suggestions: ui.roles.iter().map(|role| role.name.clone()).collect(),
        error: subject.error(Field::Role),
        ..TextField::named("as", "In role", edit.role.as_ref().unwrap_or(&real.role.name))
    };
    vec![
        boxed("grid gap-x-4 sm:grid-cols-2 [&_label]:text-xs", Capability::ALL.map(capability).into()),
        maybe(awake),
        maybe(minimum),
        labelled("In role", role.view(Box::new(move |name| amend(router, |edit| edit.role = Some(name))))),
    ]
}

fn quota(ui: &Ui, subject: &Subject) -> Option<Vec<AnyView>> {
    let (router, roles) = (ui.router, ui.quota_roles());
    let own = ui.lineage(subject.role).last().filter(|role| roles.contains(role)).or(roles.first().copied())?;
    let now = subject.edit.quota.clone().unwrap_or_else(|| QuotaEdit::of(ui, own, &ui.roles[own].quota));
    let field = |label: &'static str, value: &str, error, set: fn(&mut QuotaEdit, String)| {
        let (field, now) = (
            TextField { placeholder: "none; or cpus:8;mem:1024", error, ..TextField::named(label, label, value) },
            now.clone(),
        );
        let input = move |text| amend(router, |edit| set(edit.quota.insert(now.clone()), text));
        labelled(label, field.view(Box::new(input)))
    };
    let guarantee =
        field("Guarantee", &now.guarantee, subject.error(Field::Guarantee), |quota, text| quota.guarantee = text);
    let limit = if ui.policy.guarantee_is_limit {
        footnote(words("Before Mesos 1.9 a guarantee is the limit too."))
    } else {
        field("Limit", &now.limit, subject.error(Field::Limit), |quota, text| quota.limit = text)
    };
    let names =
        roles.iter().map(|&role| (ui.roles[role].name.clone(), format!("of role {}", ui.roles[role].name))).collect();
    let snapshot = ui.loaded.snapshot.clone();
    let switch = move |name: String| {
        let quota = snapshot.role_named(&name).map(|role| QuotaEdit::of(&snapshot, role, &snapshot.roles[role].quota));
        amend(router, |edit| edit.quota = quota);
    };
    Some(vec![
        wrapped(vec![select("Role whose quota to edit", names, &now.role, Box::new(switch))]),
        boxed("grid gap-2 sm:grid-cols-2", vec![guarantee, limit]),
    ])
}
