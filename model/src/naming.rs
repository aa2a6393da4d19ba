//! Which service or job a task is part of, by how its scheduler makes ids and names.

use crate::cluster::{App, Marathon};
use crate::cluster::{Cluster, FrameworkId, FrameworkState};
use foldhash::HashMap;
use index_vec::IndexVec;

const UUID_LENGTH: usize = 36;

/// Names one service or job. It borrows, since there is one for each task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ServiceKey<'a> {
    /// Of several frameworks of one name that came and went, the last.
    pub owner: FrameworkId,
    pub(crate) form: Form<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Form<'a> {
    /// `prod_shop_api`.
    Marathon(&'a str),
    /// `ops_db`.
    Metronome(&'a str),
    /// Of dcos-commons: the pod's type and the task.
    Sdk(&'a str, &'a str),
    Job(&'a str),
    /// No rule applies, so only its tasks' endings can tell a service from a job.
    Name(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Identity<'a> {
    pub service: ServiceKey<'a>,
    /// The tasks of a pod share it. From Marathon 1.8, so do the launches of one instance.
    pub instance: &'a str,
    /// Counts those launches.
    pub launch: Option<u32>,
}

impl ServiceKey<'_> {
    pub fn name(&self) -> String {
        match self.form {
            Form::Marathon(path) => format!("/{}", path.replace('_', "/")),
            Form::Metronome(path) => path.replace('_', "."),
            Form::Sdk(pod, task) => format!("{pod}-{task}"),
            Form::Job(name) | Form::Name(name) => name.to_owned(),
        }
    }

    /// With or without Marathon's leading slash.
    pub fn is_named(&self, typed: &str) -> bool {
        match self.form {
            Form::Marathon(path) => path.split('_').eq(typed.trim_matches('/').split('/')),
            Form::Job(name) | Form::Name(name) => name == typed || name.trim_matches('/') == typed,
            Form::Metronome(_) | Form::Sdk(..) => self.name() == typed,
        }
    }

    /// Of a Marathon app, whether or not it has a task now.
    pub(crate) fn usual_task_name(&self) -> Option<String> {
        let Form::Marathon(path) = self.form else { return None };
        Some(path.rsplit('_').collect::<Vec<_>>().join("."))
    }

    /// What the ids of its tasks begin with, which may be nothing.
    pub(crate) fn id_prefix(&self) -> String {
        if let Form::Marathon(path) = self.form { format!("{path}.") } else { String::new() }
    }

    pub fn is_job(&self) -> bool {
        matches!(self.form, Form::Metronome(_) | Form::Job(_))
    }

    pub fn is_bare_name(&self) -> bool {
        matches!(self.form, Form::Name(_))
    }
}

pub struct Naming<'a> {
    cluster: &'a Cluster,
    owners: IndexVec<FrameworkId, FrameworkId>,
}

impl<'a> Naming<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let is_removed = |id: FrameworkId| cluster.frameworks[id].state == FrameworkState::Completed;
        let rank = |id: FrameworkId| (!is_removed(id), cluster.frameworks[id].removed);
        let mut heirs: HashMap<&str, FrameworkId> = HashMap::default();
        for (id, framework) in cluster.frameworks.iter_enumerated() {
            let heir = heirs.entry(&framework.name).or_insert(id);
            *heir = std::cmp::max_by_key(id, *heir, |&one| rank(one));
        }
        let owner = |id| if is_removed(id) { heirs[&*cluster.frameworks[id].name] } else { id };
        Self { cluster, owners: cluster.frameworks.indices().map(owner).collect() }
    }

    pub(crate) fn owner(&self, framework: FrameworkId) -> FrameworkId {
        self.owners[framework]
    }

    pub(crate) fn of_app(&self, marathon: &Marathon, app: &'a App) -> ServiceKey<'a> {
        ServiceKey { owner: self.owners[marathon.framework], form: Form::Marathon(&app.key) }
    }

    /// For what is no task, and goes by its name alone.
    pub(crate) fn bare(&self, framework: FrameworkId, name: &'a str) -> ServiceKey<'a> {
        ServiceKey { owner: self.owners[framework], form: Form::Name(name) }
    }

    pub fn of(&self, framework: FrameworkId, id: &'a str, name: &'a str) -> Identity<'a> {
        let whole = |form| (form, id, None);
        let (form, instance, launch) = (chronos(id).map(whole))
            .or_else(|| dcos_commons(id, name).map(whole))
            .or_else(|| marathon(id, name))
            .or_else(|| spark(id, name, &self.cluster.frameworks[framework].name).or_else(|| jenkins(id)).map(whole))
            .unwrap_or_else(|| whole(Form::Name(name)));
        Identity { service: ServiceKey { owner: self.owners[framework], form }, instance, launch }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_uuid(text: &str) -> bool {
    let fits =
        |(at, byte): (usize, u8)| if [8, 13, 18, 23].contains(&at) { byte == b'-' } else { byte.is_ascii_hexdigit() };
    text.len() == UUID_LENGTH && text.bytes().enumerate().all(fits)
}

/// `ct:DUE:ATTEMPT:JOB:ARGUMENTS`.
fn chronos(id: &str) -> Option<Form<'_>> {
    let mut parts = id.strip_prefix("ct:")?.split(':');
    (is_digits(parts.next()?) && is_digits(parts.next()?)).then_some(Form::Job(parts.next()?))
}

/// `SERVICE__POD-0-TASK__UUID`, named `POD-0-TASK`.
fn dcos_commons<'a>(id: &str, name: &'a str) -> Option<Form<'a>> {
    let (start, end) = id.split_at_checked(id.len().checked_sub(UUID_LENGTH)?)?;
    start.strip_suffix("__").filter(|start| is_uuid(end) && start.ends_with(name))?;
    name.match_indices('-').find_map(|(at, _)| {
        let (index, task) = name[at + 1..].split_once('-')?;
        is_digits(index).then_some(Form::Sdk(&name[..at], task))
    })
}

/// `PATH.UUID[.LAUNCH]` or `PATH.instance-UUID.CONTAINER[.LAUNCH]`. A path can have dots of its own.
fn marathon<'a>(id: &'a str, name: &str) -> Option<(Form<'a>, &'a str, Option<u32>)> {
    let (path, is_marked, end) = id.match_indices('.').find_map(|(at, _)| {
        let after = &id[at + 1..];
        let bare = after.strip_prefix("instance-").or_else(|| after.strip_prefix("marathon-")).unwrap_or(after);
        is_uuid(bare.get(..UUID_LENGTH)?).then_some((
            &id[..at],
            bare.len() < after.len(),
            id.len() - bare.len() + UUID_LENGTH,
        ))
    })?;
    let is_run = |part: &str| part.len() == 19 && part.get(..14).is_some_and(is_digits);
    if let Some((job, _)) = path.rsplit_once('_').filter(|(_, run)| is_run(run)) {
        return Some((Form::Metronome(job), id, None));
    }
    // Other schedulers end their ids in a UUID too, but only Marathon names a task by its path backwards.
    let is_its_name = || path.rsplit('_').flat_map(|part| part.split('.')).eq(name.split('.'));
    let launch = id[end..].rsplit_once('.').and_then(|(_, last)| last.parse().ok());
    (is_marked || is_its_name()).then_some((Form::Marathon(path), &id[..end], launch))
}

/// An executor is `3`, named `APP 3`. Its ids repeat in every framework.
fn spark<'a>(id: &str, name: &'a str, framework: &'a str) -> Option<Form<'a>> {
    let is_executor = is_digits(id) && name.strip_suffix(id).is_some_and(|app| app.ends_with(' '));
    let is_driver = id.starts_with("driver-") && name.starts_with("Driver for ");
    is_executor.then_some(Form::Job(framework)).or(is_driver.then_some(Form::Job(name)))
}

/// `mesos-jenkins-HEX-LABEL`, or `jenkins-agent-LABEL-UUID`.
fn jenkins(id: &str) -> Option<Form<'_>> {
    let old = || id.strip_prefix("mesos-jenkins-")?.get(32..).map(|rest| rest.trim_start_matches('-'));
    let new = || {
        let rest = id.strip_prefix("jenkins-agent-")?;
        let (label, uuid) = rest.split_at_checked(rest.len().checked_sub(UUID_LENGTH)?)?;
        is_uuid(uuid).then_some(label.trim_end_matches('-'))
    };
    old().or_else(new).map(|label| Form::Job(if label.is_empty() { "jenkins-agent" } else { label }))
}
