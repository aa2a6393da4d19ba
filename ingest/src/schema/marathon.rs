//! The fields of Marathon's replies that we use. A definition is full of secrets, so no other is ever kept.
//!
//! Marathon 1.4 writes `null` for what later versions leave out, so every field is optional.

use super::values::*;
use std::collections::BTreeMap;

const APP_ID: Shape = Text(Name(Family::App));
const TASK_ID: Shape = Text(Name(Family::Task));
const MESOS_ID: Shape = Text(Name(Family::Id));
const LABELS: Shape = Map(FreeText, &Text(FreeText));
const CONSTRAINTS: Shape = Whole(Compound::Constraints, &PRESENCE);

pub const APPS: Shape = Apps::SHAPE;
pub const PODS: Shape = List(&Line(&PodStatus::SHAPE));
pub const DEPLOYMENTS: Shape = List(&Line(&DeploymentRecord::SHAPE));

pub type LabelMap = BTreeMap<String, Option<String>>;

/// An app writes a list, and a pod an object.
#[derive(serde::Deserialize, serde::Serialize)]
#[serde(untagged)]
pub enum WrittenConstraint {
    OfApp(Vec<String>),
    OfPod {
        #[serde(rename = "fieldName")]
        field: String,
        operator: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<String>,
    },
}

records! {
    #[derive(Default)]
    pub struct MarathonInfo {
        version: Option<String> = WORD,
        framework_id as "frameworkId": Option<String> = MESOS_ID,
        marathon_config: Option<Config> = Config::SHAPE,
    }

    #[derive(Default)]
    pub struct Config {
        framework_name: Option<String> = Text(Name(Family::Framework)),
        mesos_role: Option<String> = ROLE,
        decline_offer_duration: Option<Number> = Double,
        maintenance_mode: Option<bool> = Flag,
        features: Option<Vec<String>> = List(&WORD),
    }

    #[derive(Default)]
    pub struct Apps<'a> {
        #[serde(borrow)]
        apps: Option<Vec<Raw<'a>>> = List(&Line(&AppRecord::SHAPE)),
        /// In the reply about one app.
        app: Option<Raw<'a>> = AppRecord::SHAPE,
    }

    pub struct AppRecord {
        id: Option<String> = APP_ID,
        instances: Option<Number> = Double,
        cpus: Option<Number> = Double,
        mem: Option<Number> = Double,
        disk: Option<Number> = Double,
        gpus: Option<Number> = Double,
        role: Option<String> = ROLE,
        accepted_roles as "acceptedResourceRoles": Option<Vec<String>> = List(&ROLE),
        constraints: Option<Vec<WrittenConstraint>> = CONSTRAINTS,
        labels: Option<LabelMap> = LABELS,
        container: Option<Container> = Container::SHAPE,
        port_definitions as "portDefinitions": Option<Vec<Port>> = List(&Port::SHAPE),
        ports: Option<Vec<u16>> = List(&Double),
        require_ports as "requirePorts": Option<bool> = Flag,
        health_checks as "healthChecks": Option<Vec<HealthCheck>> = List(&HealthCheck::SHAPE),
        version: Option<String> = WORD,
        version_info as "versionInfo": Option<VersionInfo> = VersionInfo::SHAPE,
        staged as "tasksStaged": Option<usize> = Double,
        running as "tasksRunning": Option<usize> = Double,
        healthy as "tasksHealthy": Option<usize> = Double,
        unhealthy as "tasksUnhealthy": Option<usize> = Double,
        tasks: Option<Vec<AppTaskRecord>> = List(&Line(&AppTaskRecord::SHAPE)),
        last_failure as "lastTaskFailure": Option<Failure> = Line(&Failure::SHAPE),
    }

    pub struct Container {
        docker: Option<Docker> = Docker::SHAPE,
        port_mappings as "portMappings": Option<Vec<Port>> = List(&Port::SHAPE),
        volumes: Option<Vec<Volume>> = List(&Volume::SHAPE),
    }

    pub struct Docker {
        image: Option<String> = Text(FreeText),
        /// Before 1.5.
        port_mappings as "portMappings": Option<Vec<Port>> = List(&Port::SHAPE),
    }

    /// A definition, a mapping or a pod's endpoint.
    pub struct Port {
        port: Option<u16> = Double,
        host_port as "hostPort": Option<u16> = Double,
    }

    pub struct Volume {
        persistent: Option<Persistent> = Persistent::SHAPE,
    }

    pub struct Persistent {
        size: Option<Number> = Double,
        form as "type": Option<String> = WORD,
    }

    pub struct HealthCheck {
        grace_seconds as "gracePeriodSeconds": Option<Number> = Double,
    }

    pub struct VersionInfo {
        configured as "lastConfigChangeAt": Option<String> = WORD,
    }

    pub struct AppTaskRecord {
        id: Option<String> = TASK_ID,
        agent_id as "slaveId": Option<String> = MESOS_ID,
        state: Option<String> = WORD,
        version: Option<String> = WORD,
        staged as "stagedAt": Option<String> = WORD,
        started as "startedAt": Option<String> = WORD,
        health as "healthCheckResults": Option<Vec<Option<Health>>> = List(&Health::SHAPE),
    }

    pub struct Health {
        alive: Option<bool> = Flag,
    }

    pub struct Failure {
        task_id as "taskId": Option<String> = TASK_ID,
        state: Option<String> = WORD,
        timestamp: Option<String> = WORD,
        message: Option<String> = Text(Message),
    }

    pub struct PodStatus {
        spec: Option<PodRecord> = PodRecord::SHAPE,
        instances: Option<Vec<PodInstance>> = List(&Line(&PodInstance::SHAPE)),
        terminations as "terminationHistory": Option<Vec<Termination>> = List(&Line(&Termination::SHAPE)),
    }

    pub struct PodRecord {
        id: Option<String> = APP_ID,
        version: Option<String> = WORD,
        role: Option<String> = ROLE,
        labels: Option<LabelMap> = LABELS,
        scaling: Option<Scaling> = Scaling::SHAPE,
        scheduling: Option<Scheduling> = Scheduling::SHAPE,
        containers: Option<Vec<PodContainer>> = List(&PodContainer::SHAPE),
        executor as "executorResources": Option<Amounts> = Amounts::SHAPE,
        volumes: Option<Vec<Volume>> = List(&Volume::SHAPE),
    }

    pub struct Scaling {
        instances: Option<Number> = Double,
    }

    pub struct Scheduling {
        placement: Option<PodPlacement> = PodPlacement::SHAPE,
    }

    #[derive(Default)]
    pub struct PodPlacement {
        constraints: Option<Vec<WrittenConstraint>> = CONSTRAINTS,
        accepted_roles as "acceptedResourceRoles": Option<Vec<String>> = List(&ROLE),
    }

    pub struct PodContainer {
        resources: Option<Amounts> = Amounts::SHAPE,
        endpoints: Option<Vec<Port>> = List(&Port::SHAPE),
        image: Option<Image> = Image::SHAPE,
        health_check as "healthCheck": Option<HealthCheck> = HealthCheck::SHAPE,
    }

    pub struct Image {
        id: Option<String> = Text(FreeText),
    }

    #[derive(Default)]
    pub struct Amounts {
        cpus: Option<Number> = Double,
        mem: Option<Number> = Double,
        disk: Option<Number> = Double,
        gpus: Option<Number> = Double,
    }

    pub struct PodInstance {
        status: Option<String> = WORD,
        since as "statusSince": Option<String> = WORD,
        agent_id as "agentId": Option<String> = MESOS_ID,
        /// A path that ends in the version.
        spec as "specReference": Option<String> = Text(FreeText),
        containers: Option<Vec<ContainerState>> = List(&ContainerState::SHAPE),
    }

    pub struct Termination {
        time as "terminatedAt": Option<String> = WORD,
        message: Option<String> = Text(Message),
        containers: Option<Vec<ContainerState>> = List(&ContainerState::SHAPE),
    }

    pub struct ContainerState {
        task_id as "containerId": Option<String> = TASK_ID,
        status | "lastKnownState": Option<String> = WORD,
    }

    pub struct Queue<'a> {
        #[serde(borrow)]
        queue: Option<Vec<Raw<'a>>> = List(&Line(&Queued::SHAPE)),
    }

    pub struct Queued {
        count: Option<usize> = Line(&Double),
        since: Option<String> = WORD,
        delay: Option<Delay> = Delay::SHAPE,
        offers as "processedOffersSummary": Option<OffersSummary> = OffersSummary::SHAPE,
        unused as "lastUnusedOffers": Option<Vec<UnusedOffer>> = Whole(Compound::UnusedOffers, &List(&UnusedOffer::SHAPE)),
        app: Option<AppRecord> = Line(&AppRecord::SHAPE),
        pod: Option<PodRecord> = Line(&PodRecord::SHAPE),
    }

    pub struct Delay {
        seconds_left as "timeLeftSeconds": Option<Number> = Double,
        /// It is true when the app is not in backoff.
        overdue: Option<bool> = Flag,
    }

    pub struct OffersSummary {
        last_used as "lastUsedOfferAt": Option<String> = WORD,
        last_unused as "lastUnusedOfferAt": Option<String> = WORD,
    }

    pub struct UnusedOffer {
        timestamp: Option<String> = WORD,
        reason: Option<Vec<model::cluster::Unmatched>> = List(&WORD),
        offer: Option<OfferedAgent> = OfferedAgent::SHAPE,
    }

    pub struct OfferedAgent {
        agent_id as "agentId" | "slaveId": Option<String> = MESOS_ID,
    }

    pub struct DeploymentRecord {
        /// The time at which it began.
        version: Option<String> = WORD,
        apps as "affectedApps": Option<Vec<String>> = List(&APP_ID),
        pods as "affectedPods": Option<Vec<String>> = List(&APP_ID),
        actions as "currentActions": Option<Vec<Action>> = List(&Action::SHAPE),
        step as "currentStep": Option<usize> = Double,
        steps as "totalSteps": Option<usize> = Double,
    }

    pub struct Action {
        action: Option<String> = WORD,
        app | "pod": Option<String> = APP_ID,
    }
}

impl WrittenConstraint {
    pub fn read(&self) -> model::cluster::AppConstraint {
        let (field, operator, value) = match self {
            Self::OfApp(parts) => (parts.first(), parts.get(1), parts.get(2)),
            Self::OfPod { field, operator, value } => (Some(field), Some(operator), value.as_ref()),
        };
        let [field, operator, value] = [field, operator, value].map(|part| part.map_or("", String::as_str));
        model::cluster::AppConstraint::new(field, operator, value)
    }

    /// Another constraint, in the same form as this one.
    pub fn rewritten(&self, new: &model::cluster::AppConstraint) -> Self {
        let parts = new.parts();
        match self {
            Self::OfApp(_) => Self::OfApp(parts.into_iter().map(str::to_owned).collect()),
            Self::OfPod { .. } => Self::OfPod {
                field: new.field.clone(),
                operator: new.operator.name().to_owned(),
                value: parts.get(2).map(|&value| value.to_owned()),
            },
        }
    }
}
