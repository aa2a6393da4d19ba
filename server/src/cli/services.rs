use super::args::Report;
use super::terminal::{BAD, Cell, DIM, Screen, note, print_json, styled};
use itertools::Itertools;
use model::cluster::{CPUS, Cluster, MEM};
use model::services::ServiceList;
use model::words::{count, figure};
use queries::commands::Read;
use queries::commands::services::{Services, ServicesAnswer};

pub fn run(args: &Report<Services>) -> anyhow::Result<()> {
    let read = args.load()?;
    let list = args.query.find(&read)?;
    if args.json {
        print_json(&ServicesAnswer::from(list))?;
    } else {
        print(read.cluster(), &list)?;
        note("Mesos does not know how many instances are wanted, nor a service that has never had a task.");
    }
    if read.cluster().coverage.partial_view {
        note("ACLs may hide tasks from you.");
    }
    Ok(())
}

fn print(cluster: &Cluster, list: &ServiceList) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    let titles = ["NAME", "KIND", "FRAMEWORK", "RUNNING", "HEALTHY", "RESTARTS (1 H)", "CPU", "MEMORY", "SPREAD"];
    screen.row(titles.map(|title| styled(DIM, title)))?;
    for service in &list.services {
        let amount = |name| Cell::from(figure(name, service.amount(cluster.resource_name(name))));
        screen.row([
            (&service.name).into(),
            service.kind.name().into(),
            (&service.framework.name).into(),
            count(service.running).into(),
            service.healthy.map_or("unknown".to_owned(), count).into(),
            if service.restarts > 0 { styled(BAD, count(service.restarts)) } else { "0".into() },
            amount(CPUS),
            amount(MEM),
            service.spread.iter().map(|(place, number)| format!("{number} in {place}")).join(", ").into(),
        ])?;
    }
    screen.finish()
}
