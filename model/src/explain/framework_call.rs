//! An edit as the calls that Mesos takes, and what those would do beyond the role that is being edited.

use super::Edit;
use super::quota_edit::{quota_calls, scalars_json};
use crate::cluster::*;
use crate::gates::{Analysis, Explanation, Request};
use crate::requests::call;
use crate::words::{Text, plural, text};
use itertools::Itertools;
use serde_json::{Value, json};

const UPDATE: &str = "The scheduler's call to /api/v1/scheduler, which needs the Mesos-Stream-Id header of its subscription. Add the framework's labels and any login in its webui_url, which are left out";
const OPERATOR: &str = "The operator's call to /api/v1";

#[derive(Clone, PartialEq)]
pub struct Call {
    pub title: &'static str,
    pub json: Value,
}

/// What a framework sets in one of its roles.
struct InRole<'a> {
    name: &'a str,
    constraints: &'a Option<Groups>,
    minimum: &'a Option<Minimum>,
    is_suppressed: bool,
}

pub fn as_mesos_json(analysis: &Analysis, real: &Request, edited: &Request) -> Vec<Call> {
    let update = real.framework.map(|id| Call { title: UPDATE, json: framework_call(analysis, id, real, edited) });
    let quota =
        edited.quota.iter().flat_map(|(role, quota)| quota_calls(analysis, &analysis.roles[*role].name, quota).calls);
    update.into_iter().chain(quota.map(|json| Call { title: OPERATOR, json })).collect()
}

/// What the framework's JSON cannot hold, and would therefore wipe.
pub fn json_caveat(cluster: &Cluster, real: &Request) -> Option<String> {
    let framework = &cluster.frameworks[real.framework?];
    let lost = [
        framework
            .subscriptions
            .iter()
            .any(|one| one.constraints.is_none())
            .then_some("the constraints that we cannot evaluate"),
        (framework.state == FrameworkState::Recovered)
            .then_some("its constraints, which are unknown until it subscribes"),
        framework
            .subscriptions
            .iter()
            .flat_map(|one| one.constraints.iter().flatten().flatten())
            .any(|one| one.operand.contains(REDACTED_STEM))
            .then_some("the real values of constraints on secret attributes"),
        (!cluster.knows(Part::OfferFilters)).then_some("its own minimum offer sizes, which this source does not show"),
        (!cluster.knows(Part::Suppression))
            .then_some("the roles that it has suppressed, which this source does not show"),
    ];
    let lost = Some(lost.into_iter().flatten().join(", and ")).filter(|lost| !lost.is_empty())?;
    Some(format!("This leaves out {lost}. Mesos replaces these fields whole, so add them before you send it."))
}

/// What Mesos would refuse, ignore or change as well, as sentences.
pub fn edit_warnings(analysis: &Analysis, edit: &Edit, real: &Request, edited: &Request) -> Vec<Text> {
    let mut warnings = Vec::new();
    if edit.constraints.is_some() && analysis.policy.has_constraints == Some(false) {
        warnings
            .push("This master ignores constraints, which came with Mesos 1.11, so they change nothing here.".into());
    }
    let is_large = |one: &&Constraint| {
        analysis.evaluator().test(one).as_ref().as_ref().is_ok_and(|test| test.may_be_too_large(analysis))
    };
    let typed = edited.constraints.iter().flatten().flatten().filter(|_| edit.constraints.is_some());
    warnings.extend(typed.filter(is_large).unique().map(|one| {
        let limit = format!("--offer_constraints_re2_max_program_size, which is {}", analysis.policy.max_regex_size);
        text![
            "Mesos will probably refuse ",
            Text::code(one),
            ", as the regex seems to be over ",
            limit,
            ". Use one group of == for each value instead."
        ]
    }));
    if let Some(id) = real.framework {
        let kept = roles_after(analysis, id, real, edited).into_iter().map(|role| role.name).collect_vec();
        for one in &analysis.frameworks[id].subscriptions {
            let name = &*analysis.roles[one.role].name;
            if !kept.contains(&name) {
                let agents = Explanation::new(analysis, Request::of(analysis, id, one.role).awake()).open().count();
                warnings.push(text![
                    id,
                    " would leave role ",
                    one.role,
                    ", in which it can be offered ",
                    plural(agents, "agent"),
                    "."
                ]);
            } else if name == edited.role.name && name != real.role.name {
                warnings.push(text![
                    id,
                    " is in role ",
                    one.role,
                    " already. Its constraints and minimum there would be replaced by these."
                ]);
            }
        }
    }
    let forced = edited
        .quota
        .iter()
        .flat_map(|(role, quota)| quota_calls(analysis, &analysis.roles[*role].name, quota).warnings);
    warnings.into_iter().chain(forced.map(Text::from)).collect()
}

/// A framework without `MULTI_ROLE` has just one.
fn roles_after<'a>(cluster: &'a Cluster, id: FrameworkId, real: &Request, edited: &'a Request) -> Vec<InRole<'a>> {
    let in_role = |one: &'a Subscription| InRole {
        name: &cluster.roles[one.role].name,
        constraints: &one.constraints,
        minimum: &one.minimum,
        is_suppressed: one.suppressed == Some(true),
    };
    let stays = |one: &InRole| {
        edited.capabilities.has(Capability::MultiRole) && one.name != real.role.name && one.name != edited.role.name
    };
    let own = InRole {
        name: &edited.role.name,
        constraints: &edited.constraints,
        minimum: &edited.minimum,
        is_suppressed: edited.suppressed,
    };
    cluster.frameworks[id].subscriptions.iter().map(in_role).filter(stays).chain([own]).collect()
}

/// Mesos replaces all of these fields whole, and wakes each role that the call does not list as suppressed.
fn framework_call(cluster: &Cluster, id: FrameworkId, real: &Request, edited: &Request) -> Value {
    let (framework, roles) = (&cluster.frameworks[id], roles_after(cluster, id, real, edited));
    let constraints = roles.iter().filter_map(|role| {
        let group = |group: &Vec<Constraint>| json!({"attribute_constraints": group.iter().map(Constraint::to_json).collect_vec()});
        let groups = role.constraints.as_ref().filter(|groups| !groups.is_empty())?;
        Some((role.name, json!({"groups": groups.iter().map(group).collect_vec()})))
    });
    let suppressed = roles.iter().filter(|role| role.is_suppressed).map(|role| role.name).collect_vec();
    let mut body =
        json!({"framework_info": framework_info(cluster, framework, edited, &roles), "suppressed_roles": suppressed});
    if cluster.policy.has_constraints != Some(false) {
        body["offer_constraints"] = json!({"role_constraints": constraints.collect::<Value>()});
    }
    // UPDATE_FRAMEWORK came with Mesos 1.9, and is only for a framework that is connected.
    let can_update = cluster.policy.can_update_frameworks() && framework.state.is_connected();
    let mut call = call(if can_update { "UPDATE_FRAMEWORK" } else { "SUBSCRIBE" }, body);
    call["framework_id"] = json!({"value": framework.id});
    call
}

fn framework_info(cluster: &Cluster, framework: &Framework, edited: &Request, roles: &[InRole]) -> Value {
    let filters = roles.iter().filter_map(|role| {
        let alternatives = role
            .minimum
            .as_ref()?
            .alternatives
            .iter()
            .map(|least| json!({"quantities": scalars_json(cluster, least.iter())}));
        Some((role.name, json!({"min_allocatable_resources": {"quantities": alternatives.collect_vec()}})))
    });
    let is_unrelated = |name: &&str| Capability::ALL.iter().all(|one| one.name() != *name);
    let unrelated = framework.capabilities.iter().map(String::as_str).filter(is_unrelated);
    let capabilities =
        unrelated.chain(edited.capabilities.iter().map(|one| one.name())).map(|name| json!({"type": name}));
    let is_multi_role = edited.capabilities.has(Capability::MultiRole);
    let fields = [
        ("id", json!({"value": framework.id})),
        ("name", json!(framework.name)),
        ("user", json!(framework.user.as_deref().unwrap_or_default())),
        ("principal", json!(framework.principal)),
        ("hostname", json!(framework.hostname)),
        ("webui_url", json!(framework.web_ui)),
        ("checkpoint", json!(framework.checkpoint)),
        ("failover_timeout", json!(framework.failover_timeout_ms.map(to_units))),
        ("capabilities", capabilities.collect()),
        ("offer_filters", filters.collect()),
        ("roles", json!(is_multi_role.then(|| roles.iter().map(|role| role.name).collect_vec()))),
        ("role", json!((!is_multi_role).then_some(&edited.role.name))),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
