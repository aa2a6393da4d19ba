use super::builder::Builder;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::schema::master::OperationRecord;
use crate::wire::Deferred;
use crate::wire::json::{Pairs, Raw, Str, at, filled, parse, parse_each};
use model::cluster::{Author, Operation, Part};

pub fn read(builder: &mut Builder) {
    let read = builder.first_of(&[Endpoint::GetOperations], |builder, _, text| {
        builder.each("operation", parse_each(&at::<Vec<Raw>>(text, &["get_operations", "operations"])?), operation);
        Ok(())
    });
    if let Err(why) = read {
        builder.reader.lacks(Part::Operations, why);
    }
    builder.cluster.operations.sort_by(|a, b| (a.agent, &a.id, &a.action).cmp(&(b.agent, &b.id, &b.action)));
}

fn operation(builder: &mut Builder, json: OperationRecord) -> Result<(), Fault> {
    let text = |key| json.info.get(key).map(|raw| parse::<Str>(raw.get()).map(|text| text.to_string())).transpose();
    let action = text("type")?.unwrap_or_else(|| "UNKNOWN".to_owned());
    let payload: Pairs<Raw> =
        json.info.get(&action.to_lowercase()).map_or_else(|| Ok(Pairs::default()), |raw| parse(raw.get()))?;
    let amounts =
        match (payload.get("resources").or(payload.get("volumes")), payload.get("volume").or(payload.get("source"))) {
            (None, Some(one)) => builder.quantities(Some(parse(&format!("[{}]", one.get()))?))?,
            (list, _) => builder.quantities(list.map(|list| parse::<Deferred>(list.get())).transpose()?)?,
        };
    let state = json.latest_status.as_ref().and_then(|status| filled(&status.state));
    let author = filled(&json.framework_id).map_or(Author::Operator, |id| {
        builder.frameworks.get(id).map_or_else(|| Author::Unlisted(id.to_owned()), |&known| Author::Framework(known))
    });
    builder.cluster.operations.push(Operation {
        id: text("id")?,
        action,
        state: state.map_or("UNKNOWN", |state| state.trim_start_matches("OPERATION_")).to_owned(),
        agent: filled(&json.agent_id).and_then(|id| builder.agents.get(id)).copied(),
        author,
        amounts,
    });
    Ok(())
}
