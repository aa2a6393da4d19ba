pub mod one;
mod queue;
pub mod tree;

use crate::ui::Ui;
use model::rollups::Share;
use model::words::decimal;

/// "1.35% by CPU".
fn say_share(ui: &Ui, share: Option<Share>) -> String {
    let Some(Share { weighted, dominant }) = share else { return "unknown".to_owned() };
    let by = dominant.map(|name| format!(" by {}", ui.noun_of(name)));
    let is_tiny = weighted > 0.0 && weighted < 0.000_05;
    format!(
        "{}%{}",
        if is_tiny { "under 0.01".to_owned() } else { decimal(weighted * 100.0, 2) },
        by.unwrap_or_default()
    )
}

fn say_weight(weight: Option<f64>) -> String {
    weight.map_or("unknown".to_owned(), |weight| decimal(weight, 3))
}
