//! Apps and pods, with Marathon's defaults for what they leave out.

use crate::fault::Fault;
use crate::manifest::read_time;
use crate::schema::marathon::*;
use crate::wire::json::Number;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::*;

const USUAL_GRACE_MS: i64 = 300_000;

pub type Agents = HashMap<Box<str>, AgentId>;

pub fn time(text: &Option<String>) -> Option<Timestamp> {
    read_time(text.as_deref()?)
}

/// Of which nothing else is known yet.
pub fn named(id: Option<String>, is_pod: bool) -> Result<App, Fault> {
    let path = id.as_deref().map(|id| id.trim_matches('/')).filter(|path| !path.is_empty()).ok_or("has no id")?;
    Ok(App { id: format!("/{path}"), key: path.replace('/', "_"), is_pod, ..App::default() })
}

pub fn app(record: AppRecord, agents: &Agents) -> Result<App, Fault> {
    let (docker, mappings, volumes) =
        record.container.map(|one| (one.docker, one.port_mappings, one.volumes)).unwrap_or_default();
    let (image, old_mappings) = docker.map(|one| (one.image, one.port_mappings)).unwrap_or_default();
    let mappings = mappings.into_iter().chain(old_mappings).find(|all| !all.is_empty());
    let defined = record
        .port_definitions
        .map(|all| all.iter().map(|one| one.port.unwrap_or(0)).collect())
        .or(record.ports)
        .unwrap_or_default();
    let amounts = Amounts { cpus: record.cpus, mem: record.mem, disk: record.disk, gpus: record.gpus };
    let spec = Spec {
        instances: instances(record.instances),
        size: size(&amounts, [1.0, 128.0, 0.0]).collect(),
        role: record.role,
        accepted_roles: record.accepted_roles.unwrap_or_default(),
        constraints: constraints(record.constraints),
        has_mapped_ports: mappings.is_some(),
        ports: match mappings {
            Some(mappings) => mappings.iter().filter_map(|one| one.host_port).collect(),
            None if record.require_ports == Some(true) => defined,
            None => vec![0; defined.len()],
        },
        volumes: persistent(volumes),
        leaves_gpu_agents: leaves_gpu_agents(&record.labels),
    };
    let counts = record.running.map(|running| AppCounts {
        running,
        staged: record.staged.unwrap_or(0),
        healthy: record.healthy.unwrap_or(0),
        unhealthy: record.unhealthy.unwrap_or(0),
    });
    let checks = record.health_checks.unwrap_or_default();
    let last_failure =
        record.last_failure.and_then(|one| failure(one.task_id, &one.state, &one.timestamp, one.message));
    Ok(App {
        changed: time(&record.version),
        configured: record.version_info.and_then(|info| time(&info.configured)),
        version: record.version,
        labels: record.labels.into_iter().flatten().collect(),
        health_grace_ms: checks.iter().map(grace_ms).max(),
        tasks: record.tasks.map(|all| all.into_iter().filter_map(|one| task(one, checks.len(), agents)).collect()),
        spec: Some(spec),
        image,
        counts,
        last_failure,
        ..named(record.id, false)?
    })
}

fn task(record: AppTaskRecord, checks: usize, agents: &Agents) -> Option<AppTask> {
    let results = record.health.iter().flatten().flatten().filter_map(|one| one.alive).collect_vec();
    let state = record.state.as_deref().and_then(TaskState::named);
    Some(AppTask {
        id: record.id?,
        agent: record.agent_id.and_then(|id| agents.get(&*id).copied()),
        is_running: state == Some(TaskState::Running),
        is_suspended: state.is_none_or(TaskState::is_terminal),
        healthy: (results.contains(&false) || results.len() >= checks.max(1)).then(|| !results.contains(&false)),
        version: time(&record.version),
        launched: time(&record.started).or(time(&record.staged)),
    })
}

pub fn pod(record: PodRecord) -> Result<App, Fault> {
    let containers = record.containers.unwrap_or_default();
    let placement = record.scheduling.and_then(|one| one.placement).unwrap_or_default();
    let of_containers = containers.iter().flat_map(|one| &one.resources).flat_map(|amounts| size(amounts, [0.0; 3]));
    let spec = Spec {
        instances: instances(record.scaling.and_then(|scaling| scaling.instances)),
        size: of_containers.chain(size(&record.executor.unwrap_or_default(), [0.1, 32.0, 10.0])).collect(),
        role: record.role,
        accepted_roles: placement.accepted_roles.unwrap_or_default(),
        constraints: constraints(placement.constraints),
        ports: containers.iter().flat_map(|one| &one.endpoints).flatten().filter_map(|one| one.host_port).collect(),
        has_mapped_ports: true,
        volumes: persistent(record.volumes),
        leaves_gpu_agents: leaves_gpu_agents(&record.labels),
    };
    let images = containers.iter().filter_map(|one| one.image.as_ref()?.id.as_deref()).join(", ");
    Ok(App {
        changed: time(&record.version),
        version: record.version,
        image: Some(images).filter(|images| !images.is_empty()),
        labels: record.labels.into_iter().flatten().collect(),
        health_grace_ms: containers.iter().flat_map(|one| &one.health_check).map(grace_ms).max(),
        spec: Some(spec),
        ..named(record.id, true)?
    })
}

pub fn pod_with_status(status: PodStatus, agents: &Agents) -> Result<App, Fault> {
    let instances = status.instances.unwrap_or_default();
    let is = |one: &PodInstance, names: &[&str]| one.status.as_deref().is_some_and(|status| names.contains(&status));
    let runs = |one: &ContainerState| one.status.as_deref() == Some("TASK_RUNNING");
    let is_up = |one: &PodInstance| is(one, &["STABLE", "DEGRADED"]) && one.containers.iter().flatten().any(runs);
    let count = |counts: &dyn Fn(&PodInstance) -> bool| instances.iter().filter(|one| counts(one)).count();
    let counts = AppCounts {
        running: count(&is_up),
        staged: count(&|one| is(one, &["PENDING", "STAGING"])),
        healthy: count(&|one| is(one, &["STABLE"])),
        unhealthy: count(&|one| is_up(one) && is(one, &["DEGRADED"])),
    };
    let tasks = instances.iter().flat_map(|instance| {
        instance.containers.iter().flatten().filter_map(|container| {
            Some(AppTask {
                id: container.task_id.clone()?,
                agent: instance.agent_id.as_deref().and_then(|id| agents.get(id).copied()),
                is_running: runs(container),
                is_suspended: is(instance, &["TERMINAL"]),
                healthy: is_up(instance).then(|| is(instance, &["STABLE"])),
                version: instance.spec.as_deref().and_then(|path| read_time(path.rsplit('/').next()?)),
                launched: time(&instance.since),
            })
        })
    });
    let failures = status.terminations.into_iter().flatten().filter_map(|one| {
        let container = one.containers?.into_iter().next()?;
        failure(container.task_id, &container.status, &one.time, one.message)
    });
    Ok(App {
        counts: Some(counts),
        tasks: Some(tasks.collect()),
        last_failure: failures.max_by_key(|one| one.time),
        ..pod(status.spec.ok_or("has no definition")?)?
    })
}

fn failure(
    task: Option<String>,
    state: &Option<String>,
    when: &Option<String>,
    message: Option<String>,
) -> Option<AppFailure> {
    let state = state.as_deref().and_then(TaskState::named).unwrap_or_default();
    Some(AppFailure { task: task?, state, time: time(when), message: message.filter(|message| !message.is_empty()) })
}

fn instances(number: Option<Number>) -> usize {
    number.map_or(1, |number| number.0 as u32 as usize)
}

/// With the defaults for CPU, memory and disk.
fn size(amounts: &Amounts, [cpus, mem, disk]: [f64; 3]) -> impl Iterator<Item = (NameId, Milli)> + use<> {
    let all =
        [(CPUS, amounts.cpus, cpus), (MEM, amounts.mem, mem), (DISK, amounts.disk, disk), (GPUS, amounts.gpus, 0.0)];
    all.into_iter()
        .map(|(name, given, usual)| (name, to_milli(given.map_or(usual, |number| number.0))))
        .filter(|&(_, amount)| amount > 0)
}

fn constraints(written: Option<Vec<WrittenConstraint>>) -> Vec<AppConstraint> {
    written.iter().flatten().map(WrittenConstraint::read).unique().collect()
}

fn persistent(volumes: Option<Vec<crate::schema::marathon::Volume>>) -> Vec<AppVolume> {
    let volumes = volumes.into_iter().flatten().filter_map(|volume| volume.persistent).map(|one| AppVolume {
        size: to_milli(one.size.unwrap_or_default().0),
        form: one.form.map(|form| form.to_ascii_uppercase()).filter(|form| form != "ROOT"),
    });
    volumes.collect()
}

fn grace_ms(check: &HealthCheck) -> i64 {
    check.grace_seconds.map_or(USUAL_GRACE_MS, |seconds| seconds.milliseconds().clamp(0, i32::MAX.into()))
}

fn leaves_gpu_agents(labels: &Option<LabelMap>) -> Option<bool> {
    match labels.as_ref()?.get(GPU_LABEL)?.as_deref()? {
        "restricted" => Some(true),
        "unrestricted" => Some(false),
        _ => None,
    }
}
