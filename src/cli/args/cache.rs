//! The flags of `cache`.

use std::{path::PathBuf, time::Duration};

use clap::{Args, Subcommand};

use super::words;
use crate::proto::{EntryKind, ExportFormat};

#[derive(Subcommand)]
pub enum CacheCommand {
    /// List entries
    List {
        #[command(flatten)]
        filter: FilterArgs,
        /// Stop after this many
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// Print each entry as a line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Show one entry with its history
    Show {
        #[command(flatten)]
        entry: EntryArgs,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show the hit rate, heals, and the model calls and tokens saved
    Stats {
        /// Count only this namespace
        #[arg(long, default_value = "", hide_default_value = true)]
        namespace: String,
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove entries, except pins and bans
    Clear {
        #[command(flatten)]
        filter: FilterArgs,
        /// Remove pins too
        #[arg(long)]
        pins: bool,
        /// Count, and remove nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove the entries that have not been used for a time, except pins and bans
    Prune {
        /// Such as 30d, 12h or 90s
        #[arg(long, value_name = "TIME", value_parser = duration)]
        unused: Duration,
        #[command(flatten)]
        filter: FilterArgs,
        /// Count, and remove nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Turn an entry into a pin
    Keep(EntryArgs),
    /// Lift a ban
    Lift(EntryArgs),
    /// Write entries to standard output, as sorted JSON Lines
    Export {
        #[command(flatten)]
        filter: FilterArgs,
        /// fixtures: without namespaces and loopback ports; playwright: native locators
        #[arg(long = "as", value_name = "FORM", value_parser = words(ExportFormat::as_str_name))]
        format: Option<ExportFormat>,
    },
    /// Add the entries of an export, or of Lamia's selector_resolutions.json; all or none
    Import {
        /// A file, or - for standard input
        file: PathBuf,
        /// Where the entries go [default: as each line says]
        #[arg(long, default_value = "", hide_default_value = true)]
        namespace: String,
    },
}

#[derive(Args)]
pub struct EntryArgs {
    /// From `cache list`, or a response's entryId
    pub id: String,
    /// The entry's namespace, if it is not "default"
    #[arg(long, default_value = "", hide_default_value = true)]
    pub namespace: String,
}

#[derive(Args)]
pub struct FilterArgs {
    /// Only this namespace
    #[arg(long, value_parser = NonEmpty::new())]
    pub namespace: Option<String>,
    /// Such as https://shop.example
    #[arg(long, value_parser = NonEmpty::new())]
    pub origin: Option<String>,
    /// Such as /orders/:id, or a path that has that route
    #[arg(long, value_parser = NonEmpty::new())]
    pub route: Option<String>,
    /// The whole description
    #[arg(long, value_parser = NonEmpty::new())]
    pub description: Option<String>,
    /// Part of the description, origin, route or element
    #[arg(long, value_parser = NonEmpty::new())]
    pub search: Option<String>,
    /// Who answered, or what else the entry records
    #[arg(long, value_parser = words(EntryKind::as_str_name))]
    pub kind: Option<EntryKind>,
}

/// An empty filter matches everything, which `--origin "$UNSET"` must not clear.
type NonEmpty = clap::builder::NonEmptyStringValueParser;

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [('s', 1), ('m', 60), ('h', 3_600), ('d', 86_400), ('w', 604_800)];
    let seconds = |(unit, seconds): &(char, u64)| text.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*seconds);
    units.iter().find_map(seconds).map(Duration::from_secs).ok_or("write a number and one of s, m, h, d and w")
}
