//! A task's files.

use super::log::Log;
use crate::components::flow::Afresh;
use crate::components::layout::Notice;
use crate::components::table::DataTable;
use crate::data::{derive, use_answer};
use crate::router::use_params;
use leptos::prelude::*;
use logic::look::Tone;
use logic::table::{Cell, Table};
use model::snapshot::Snapshot;
use model::tasks::{FileEntry, TaskKey};
use model::words::count;
use queries::routing::Destination;
use queries::routing::params::Browsing;
use queries::tab::server::ListFiles;

const PARENT: &str = "..";

#[component]
pub fn Sandbox(task: Memo<TaskKey>, first_file: &'static str) -> impl IntoView {
    let browsing = use_params::<Browsing>();
    let file = Memo::new(move |_| browsing.get().file.unwrap_or(first_file.to_owned()));
    let listed = use_answer(move || Some(ListFiles { task: task.get(), folder: browsing.get().folder }));
    let table = derive(move |snapshot| match listed.latest() {
        Some(folder) => {
            table(snapshot, folder.entries.clone(), Browsing { folder: folder.path.clone(), ..browsing.get() })
        }
        None => table(snapshot, Vec::new(), browsing.get()),
    });
    view! {
        <Afresh on=file><Log task=task.get_untracked() file=file.get_untracked() /></Afresh>
        <Notice tone=Tone::Plain lead="The files cannot be listed." text=move || listed.refusal() />
        <DataTable label=move || format!("Files in /{}", browsing.read().folder) prefix="files-" table only_with_rows=true />
    }
}

fn table(snapshot: &Snapshot, files: Vec<FileEntry>, now: Browsing) -> Table {
    let parent = (!now.folder.is_empty()).then(|| FileEntry {
        name: PARENT.to_owned(),
        is_folder: true,
        bytes: 0,
        changed: None,
    });
    let open = move |entry: &FileEntry| {
        let path = format!("{}/{}", now.folder, entry.name).trim_start_matches('/').to_owned();
        Destination::here(match entry.is_folder {
            true if entry.name == PARENT => {
                Browsing { folder: now.folder.rsplit_once('/').unwrap_or_default().0.to_owned(), ..now.clone() }
            }
            true => Browsing { folder: path, ..now.clone() },
            false => Browsing { file: Some(path), ..now.clone() },
        })
    };
    Table::of(snapshot, parent.into_iter().chain(files).collect::<Vec<_>>(), |_, entry: &FileEntry| entry.name.clone())
        .name("name", "Name", 20, move |_, entry| {
            Cell::plain(format!("{}{}", entry.name, if entry.is_folder { "/" } else { "" })).linked(open(entry))
        })
        .number("bytes", "Bytes", 8, |_, entry| {
            if entry.is_folder { Cell::default() } else { Cell::plain(count(entry.bytes)).valued(entry.bytes as f64) }
        })
        .name("changed", "Changed", 8, |snapshot, entry| Cell::time(snapshot, entry.changed, ""))
        .build()
}
