use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageSpan, PageText};
use model::cluster::Cluster;

/// Explains [`Cluster::host_label`], where a label is less than the name.
pub fn labels_note(cluster: &Cluster) -> PageText {
    let example = |[start, label, end]: [&str; 3]| {
        let label = PageSpan::Toned(Tone::Accent, label.to_owned());
        page_text!["A host's label is the part of its name that differs, as in ", start, label, end, "."]
    };
    cluster.example_of_labels().map(example).into()
}
