//! `cache`: the admin RPCs as commands.

use super::{
    args::{CacheCommand, EntryArgs, FilterArgs},
    backend::Backend,
    output::{json_line, print, print_code, print_json, table, word},
};
use crate::{error::Result, input, proto::*};

const PAGE_SIZE: usize = 1_000;

/// `open` is awaited only once any input has been read, so that `export | import` on one directory cannot deadlock.
pub async fn run(open: impl Future<Output = Result<Backend>>, command: CacheCommand) -> Result<()> {
    match command {
        CacheCommand::List { filter, limit, json } => {
            let entries = list(open.await?, filter.into(), limit.unwrap_or(usize::MAX)).await?;
            match json {
                true => print_code(&entries.iter().map(json_line).collect::<Result<String>>()?),
                false => print(&entry_table(&entries)),
            }
        }
        CacheCommand::Show { entry: EntryArgs { id, namespace }, json } => {
            let entry = open.await?.call_once(ShowRequest { id, namespace }).await?;
            if json { print_json(&entry) } else { print(&entry_sheet(entry)) }
        }
        CacheCommand::Stats { namespace, json } => {
            let stats = open.await?.call_once(StatsRequest { namespace }).await?;
            if json { print_json(&stats) } else { print(&stats_sheet(&stats)) }
        }
        CacheCommand::Clear { filter, pins, dry_run } => {
            let request = ClearRequest { filter: Some(filter.into()), pins, dry_run };
            print(&removal(open.await?.call_once(request).await?, dry_run))
        }
        CacheCommand::Prune { unused, filter, dry_run } => {
            let request = PruneRequest { filter: Some(filter.into()), unused_seconds: unused.as_secs(), dry_run };
            print(&removal(ClearResponse { pins_kept: 0, ..open.await?.call_once(request).await? }, dry_run))
        }
        CacheCommand::Keep(EntryArgs { id, namespace }) => {
            let pin = open.await?.call_once(KeepRequest { id, namespace }).await?;
            print(&format!("pinned as entry {}\n", pin.id))
        }
        CacheCommand::Lift(EntryArgs { id, namespace }) => {
            open.await?.call_once(LiftRequest { id, namespace }).await?;
            print("lifted the ban\n")
        }
        CacheCommand::Export { filter, format } => {
            let request = ExportRequest { filter: Some(filter.into()), format: format.unwrap_or_default().into() };
            print_code(&open.await?.call_once(request).await?.contents)
        }
        CacheCommand::Import { file, namespace } => {
            let request = ImportRequest { contents: input::read_text(&file)?, namespace };
            print(&format!("imported {}\n", entries(open.await?.call_once(request).await?.imported)))
        }
    }
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        Self {
            namespace: args.namespace.unwrap_or_default(),
            origin: args.origin.unwrap_or_default(),
            route: args.route.unwrap_or_default(),
            description: args.description.unwrap_or_default(),
            search: args.search.unwrap_or_default(),
            kind: args.kind.unwrap_or_default().into(),
        }
    }
}

async fn list(backend: Backend, filter: Filter, limit: usize) -> Result<Vec<Entry>> {
    let (mut entries, mut page_token) = (Vec::new(), String::new());
    while entries.len() < limit {
        let page_size = PAGE_SIZE.min(limit - entries.len()) as u32;
        let page = backend.call(ListRequest { filter: Some(filter.clone()), page_size, page_token }).await?;
        entries.extend(page.entries);
        page_token = page.next_page_token;
        if page_token.is_empty() {
            break;
        }
    }
    Ok(entries)
}

fn entry_table(entries: &[Entry]) -> String {
    if entries.is_empty() {
        return "no entries\n".into();
    }
    let heading = ["ID", "NAMESPACE", "KIND", "HITS", "PAGE", "DESCRIPTION", "SELECTOR"].map(String::from);
    let rows = entries.iter().map(|entry| {
        let selector =
            if entry.selector.is_empty() { word(entry.outcome().as_str_name()) } else { entry.selector.clone() };
        [
            entry.id.clone(),
            entry.namespace.clone(),
            word(entry.kind().as_str_name()),
            entry.hits.to_string(),
            format!("{}{}", entry.origin, entry.route),
            entry.description.clone(),
            selector,
        ]
    });
    table([heading].into_iter().chain(rows))
}

fn entry_sheet(entry: Entry) -> String {
    let mut variables: Vec<_> = entry.variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
    variables.sort();
    let [kind, action, outcome] =
        [entry.kind().as_str_name(), entry.action().as_str_name(), entry.outcome().as_str_name()]
            .map(|name| word(name).replace("unspecified", ""));
    let fields = [
        ("id", entry.id),
        ("kind", kind),
        ("namespace", entry.namespace),
        ("page", entry.origin + &entry.route),
        ("description", entry.description),
        ("variables", variables.join(", ")),
        ("within", entry.within),
        ("action", action),
        ("matches", if entry.all { "all".into() } else { String::new() }),
        ("outcome", outcome),
        ("element", entry.element),
        ("selector", entry.selector),
        ("follows", entry.binding),
        ("model", entry.model),
        ("hits", entry.hits.to_string()),
        ("created", entry.created),
        ("last used", entry.last_used),
    ];
    let events = entry.history.into_iter().map(|event| {
        let change = |heal: Heal| {
            format!("{} ({}) -> {} ({})", heal.before, heal.selector_before, heal.after, heal.selector_after)
        };
        [event.time, event.what, event.heal.map(change).unwrap_or_default()]
    });
    format!("{}\n{}", sheet(fields), table(events))
}

fn stats_sheet(stats: &StatsResponse) -> String {
    sheet([
        ("entries", stats.entries.to_string()),
        ("pins", stats.pins.to_string()),
        ("bans", stats.bans.to_string()),
        ("hits", stats.hits.to_string()),
        ("misses", stats.misses.to_string()),
        ("hit rate", format!("{:.1}%", 100.0 * stats.hit_rate)),
        ("heals", stats.heals.to_string()),
        ("model calls", stats.model_calls.to_string()),
        ("model tokens", stats.model_tokens.to_string()),
        ("model calls saved", stats.model_calls_saved.to_string()),
        ("tokens saved", stats.tokens_saved.to_string()),
        ("namespaces", stats.namespaces.join(", ")),
    ])
}

fn sheet(fields: impl IntoIterator<Item = (&'static str, String)>) -> String {
    table(fields.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| [name.into(), value]))
}

fn removal(response: ClearResponse, dry_run: bool) -> String {
    let verb = if dry_run { "would remove" } else { "removed" };
    match response.pins_kept {
        0 => format!("{verb} {}\n", entries(response.removed)),
        kept => format!("{verb} {}; {kept} pinned kept (--pins removes those too)\n", entries(response.removed)),
    }
}

fn entries(count: u64) -> String {
    format!("{count} {}", if count == 1 { "entry" } else { "entries" })
}
