//! The what-if form. Each field rewrites the edit in the route.

use super::constraint_editor::ConstraintEditor;
use super::subject::Subject;
use crate::components::controls::{Checkbox, Select, TextField, option};
use crate::components::copy::Listing;
use crate::components::flow::{Each, Present, When, part};
use crate::components::layout::{Card, Disclosure, Notice, Wrapped};
use crate::data::{Derived, show};
use crate::router::{Router, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use model::cluster::{Capability, Cluster};
use model::explain::{Edit, Field, QuotaEdit, as_mesos_json, json_caveat};
use queries::routing::Destination;
use queries::routing::params::Editing;

fn amend(router: Router, change: impl FnOnce(&mut Edit)) {
    let mut edit = router.route.read_untracked().params();
    change(&mut edit);
    router.amend(Destination::here(Editing { edit: true }).and(edit));
}

#[component]
pub fn Editor(subject: Derived<Subject>) -> impl IntoView {
    let router = use_router();
    let calls = subject
        .show(|snapshot, subject| as_mesos_json(&snapshot.cluster, subject.real.request(), subject.shown.request()));
    let caveat = subject.show(|snapshot, subject| {
        let faulty = (!subject.errors.is_empty()).then_some("A field that has an error is left out of this JSON. ");
        page_text![faulty, json_caveat(&snapshot.cluster, subject.real.request())]
    });
    view! {
        <Card title="Edit and try">
            <Fieldset legend="Constraints">
                <ConstraintEditor subject on_change=move |groups| amend(router, |edit| edit.constraints = Some(groups)) />
            </Fieldset>
            <Fieldset legend="Framework"><FrameworkFields subject /></Fieldset>
            <Present value=subject.show(|snapshot, subject| quota(&snapshot.cluster, subject)) let:quota>
                <Fieldset legend="Quota"><QuotaFields subject quota /></Fieldset>
            </Present>
            <Disclosure summary="Show it as the JSON that Mesos takes">
                <Notice tone=Tone::Warn text=caveat />
                <Each items=calls key=|call| call.title.to_owned() let:call>
                    <Listing label="Copy JSON" text=part(call, |call| format!("{:#}", call.json))>{part(call, |call| call.title)}</Listing>
                </Each>
            </Disclosure>
        </Card>
    }
}

#[component]
fn Fieldset(legend: &'static str, children: Children) -> impl IntoView {
    view! {
        <fieldset class="grid min-w-0 grid-cols-1 gap-2 border-t border-line pt-1">
            <legend class="pr-2 text-xs font-medium text-muted">{legend}</legend>
            {children()}
        </fieldset>
    }
}

#[component]
fn FrameworkFields(subject: Derived<Subject>) -> impl IntoView {
    let router = use_router();
    let has = subject.show(|_, subject| subject.edit.capabilities.unwrap_or(subject.real.request().capabilities));
    let capability = move |one: Capability| {
        let set = move |is_on| amend(router, |edit| edit.capabilities = Some(has.get_untracked().with(one, is_on)));
        view! { <Checkbox label=one.name() is_on=move || has.get().has(one) on_change=set /> }
    };
    let own_minimum = subject.show(|snapshot, subject| {
        Some(format!(
            "Without its own minimum of {}",
            snapshot.cluster.say_minimum(subject.real.request().minimum.as_ref()?)
        ))
    });
    let role =
        subject.show(|_, subject| subject.edit.role.as_ref().unwrap_or(&subject.real.request().role.name).clone());
    let roles = show(|snapshot| snapshot.cluster.roles.iter().map(|role| role.name.clone()).collect_vec());
    view! {
        <div class="grid gap-x-4 sm:grid-cols-2 [&_label]:text-xs">{Capability::ALL.map(capability)}</div>
        <When holds=subject.show(|_, subject| !subject.real.request().is_asking())>
            <Checkbox label="It is connected and asks for offers" is_on=subject.show(|_, subject| subject.edit.awake)
                on_change=move |is_on| amend(router, |edit| edit.awake = is_on) />
        </When>
        <Present value=own_minimum let:label>
            <Checkbox label is_on=subject.show(|_, subject| subject.edit.default_minimum)
                on_change=move |is_on| amend(router, |edit| edit.default_minimum = is_on) />
        </Present>
        <label class="labelled">
            "In role"
            <TextField label="In role" value=role suggestions=roles error=subject.show(|_, subject| subject.error(Field::Role))
                on_input=move |name| amend(router, |edit| edit.role = Some(name)) />
        </label>
    }
}

/// The edit, or else the quota that bounds the subject's role. `None` if no role can have one.
fn quota(cluster: &Cluster, subject: &Subject) -> Option<QuotaEdit> {
    let roles = cluster.quota_roles();
    let own = cluster.lineage(subject.role).last().filter(|role| roles.contains(role)).or(roles.first().copied())?;
    Some(subject.edit.quota.clone().unwrap_or_else(|| QuotaEdit::of(cluster, own, &cluster.roles[own].quota)))
}

#[component]
fn QuotaFields(subject: Derived<Subject>, quota: Memo<QuotaEdit>) -> impl IntoView {
    const HINT: &str = "none; or cpus:8;mem:32GiB";
    let router = use_router();
    let set = move |quota| amend(router, |edit| edit.quota = quota);
    let roles = show(|snapshot| {
        let names = snapshot.cluster.quota_roles().into_iter().map(|role| &snapshot.cluster.roles[role].name);
        names.map(|name| option(name, format!("of role {name}"))).collect_vec()
    });
    let switch = move |name: String| {
        set(Some(subject.peek(|snapshot, _| quota.read_untracked().moved_to(&snapshot.cluster, &name))));
    };
    let no_limit = || view! { <p class="text-xs text-muted">"Before Mesos 1.9 a guarantee is the limit too."</p> };
    view! {
        <Wrapped>
            <Select label="Role whose quota to edit" options=roles chosen=part(quota, |quota| quota.role.clone()) on_change=switch />
        </Wrapped>
        <div class="grid gap-2 sm:grid-cols-2">
            <label class="labelled">
                "Guarantee"
                <TextField label="Guarantee" placeholder=HINT value=part(quota, |quota| quota.guarantee.clone())
                    error=subject.show(|_, subject| subject.error(Field::Guarantee))
                    on_input=move |guarantee| set(Some(QuotaEdit { guarantee, ..quota.get_untracked() })) />
            </label>
            <When holds=show(|snapshot| !snapshot.cluster.policy.guarantee_is_limit()) fallback=no_limit>
                <label class="labelled">
                    "Limit"
                    <TextField label="Limit" placeholder=HINT value=part(quota, |quota| quota.limit.clone())
                        error=subject.show(|_, subject| subject.error(Field::Limit))
                        on_input=move |limit| set(Some(QuotaEdit { limit, ..quota.get_untracked() })) />
                </label>
            </When>
        </div>
    }
}
