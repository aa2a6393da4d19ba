//! A brief for someone who has never used Mesos. A part that the source cannot show is left out.

mod actions;
mod holders;
mod risks;
mod survival;
mod teams;
mod trend;
mod waste;

use crate::components::bars::FillLegend;
use crate::components::cluster_pictures::RolesPicture;
use crate::components::controls::Button;
use crate::components::flow::When;
use crate::components::layout::{Answer, Heading};
use crate::components::prose::Footnote;
use crate::components::resources::ResourceCards;
use crate::components::usage::Measured;
use crate::components::users::LargestUsers;
use crate::data::{show, use_data};
use crate::host;
use crate::zone::zone;
use actions::Actions;
use holders::WhoHoldsIt;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, prose};
use logic::picture::usual_holders;
use model::briefing::inventory;
use model::cluster::{CPUS, MEM, Part};
use model::snapshot::Snapshot;
use model::tasks::UsagePlace;
use model::words::percent;
use risks::ServicesAtRisk;
use survival::Survival;
use teams::Teams;
use trend::Trend;
use waste::Waste;

const WORDS: &str = "Allocated resources are promised to running work, whether or not the work uses them. Those on \
    offer have been proposed to a framework that has not yet answered. Usable ones are idle and can be given out. \
    Stranded ones are idle, but no framework can be given them.";

#[component]
pub fn ReportPage() -> impl IntoView {
    let data = use_data();
    let has_resources = show(|snapshot| !snapshot.report.capacity.firm.is_empty());
    let has_few_frameworks = show(|snapshot| usual_holders(&snapshot.cluster, false).names_services());
    let knows_work = show(|snapshot| {
        [Part::Agents, Part::Tasks, Part::Subscriptions].iter().all(|&part| snapshot.cluster.knows(part))
    });
    view! {
        <Heading answer=show(answer)><Button on_click=|| _ = window().print()>"Print"</Button></Heading>
        <When holds=has_resources>
            <ResourceCards />
            <div class="grid gap-1"><FillLegend /> <Footnote text=PageText::from(WORDS) /></div>
        </When>
        <Actions />
        <ServicesAtRisk />
        <WhoHoldsIt />
        <When holds=show(|snapshot| snapshot.cluster.knows(Part::Tasks))>
            // On paper there is room for it only where the blocks above say little.
            <div class=move || if has_few_frameworks.get() { "contents" } else { "contents print:hidden" }>
                <LargestUsers prefers_teams=true />
            </div>
        </When>
        <Teams />
        <Waste />
        <RolesPicture most_rows=5 />
        <When holds=move || data.status.read().reaches_agents && data.past_time().is_none()>
            <Measured place=UsagePlace::default() with_table=false />
        </When>
        <Trend />
        <When holds=knows_work><Survival /></When>
    }
}

fn answer(snapshot: &Snapshot) -> Answer {
    let name = host::cluster_name().or_else(|| snapshot.cluster.master.cluster_name.clone());
    let name = name.map_or("The cluster".to_owned(), |name| format!("Cluster {name}"));
    let share = |name| snapshot.report.capacity.firm.get(&name).map(|split| percent(split.allocated, split.total()));
    let title = match share(CPUS).zip(share(MEM)) {
        Some((cpus, memory)) => format!("{name} has {cpus} of its CPU and {memory} of its memory allocated"),
        None => format!("{name}, as far as this source shows it"),
    };
    let as_of = snapshot.read_at.map(|time| format!(" This report is as of {}.", zone().minute(time)));
    Answer::new(title, page_text![prose(snapshot, inventory(snapshot)), as_of])
}
