//! Every flag. The doc comments here are the text of `--help`.

mod cache;

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};

pub use self::cache::{CacheCommand, EntryArgs, FilterArgs};
use super::output::word;
use crate::{
    config::{Config, Mode, environment},
    error::Result,
    proto::{Action, Syntax, Verdict},
};

/// Turns a description of an element into a CSS selector that is proven to match it alone.
#[derive(Parser)]
#[command(
    name = "selectord",
    version,
    after_help = "Exit status: 0 success; 1 a refusal or a failed check; 2 an error."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub place: Target,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Where")]
pub struct Target {
    /// Holds the cache [default: $SELECTORD_DATA_DIR, or selectord in the local data directory]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// A TOML file of settings [default: $SELECTORD_CONFIG]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// sled, or redis://HOST:PORT
    #[arg(long, global = true, env = "SELECTORD_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Call the daemon at this address, not the data directory's: HOST:PORT or https://HOST:PORT
    #[arg(long, global = true, value_name = "ADDRESS")]
    pub server: Option<String>,
    /// Trust this PEM certificate for an https daemon
    #[arg(long, global = true, value_name = "FILE", requires = "server")]
    pub ca: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Who answers")]
pub struct Engine {
    /// PROVIDER:NAME, or NAME@BASE_URL; repeat it for a chain
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,
    /// The ranker gives no answers, so that the models give them all
    #[arg(long)]
    no_ranker: bool,
    /// What may answer [default: live; replay with --fixtures]
    #[arg(long)]
    mode: Option<Mode>,
    /// An export to replay
    #[arg(long, value_name = "FILE")]
    fixtures: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the selector of the element that a description names
    Resolve(Resolve),
    /// Teach which element a description names
    Pin(Pin),
    /// Say that a resolution worked, or was wrong
    Report {
        #[command(flatten)]
        entry: EntryArgs,
        #[arg(value_parser = words(Verdict::as_str_name))]
        verdict: Verdict,
    },
    /// Print a bounded view of a page: text, links and controls
    Read(Read),
    /// Say which recorded descriptions hold, heal or break on new pages
    Check(Check),
    /// Look at and change the cache
    #[command(subcommand)]
    Cache(CacheCommand),
    /// Run the daemon
    Serve {
        /// Port 0 takes a free one [default: 127.0.0.1:7431]
        #[arg(long, value_name = "HOST:PORT")]
        listen: Option<String>,
        #[command(flatten)]
        daemon: Daemon,
    },
    /// Start the data directory's daemon in the background, unless it runs, and print its address as JSON
    Daemon(Daemon),
    /// Offer the resolver to an agent, over MCP on standard input and output
    Mcp(Daemon),
    /// Check the configuration, the store and each model, and say how to mend what fails
    Doctor(Engine),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Daemon {
    /// Stop after this long without a request [default: never for serve, otherwise 300]
    #[arg(long, value_name = "SECONDS")]
    pub idle_exit: Option<f64>,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct PageArgs {
    /// An HTML file, or - for standard input
    pub page: PathBuf,
    /// The page's address, which keeps sites and routes apart in the cache
    #[arg(long, default_value = "", hide_default_value = true)]
    pub url: String,
    /// Keeps caches apart [default: "default"]
    #[arg(long, default_value = "", hide_default_value = true)]
    pub namespace: String,
    /// Print the whole response
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Scope {
    /// Look only inside the element that this selector or description names
    #[arg(long, default_value = "", hide_default_value = true)]
    pub within: String,
    /// The value of %NAME% in the description
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub variables: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Resolve {
    #[command(flatten)]
    pub page: PageArgs,
    /// Prose, CSS or XPath. With several, each line of the output starts with its description and a tab
    #[arg(required = true, value_name = "DESCRIPTION")]
    pub descriptions: Vec<String>,
    #[command(flatten)]
    pub scope: Scope,
    /// What the element must be fit for
    #[arg(long, value_parser = words(Action::as_str_name))]
    pub action: Option<Action>,
    /// With --action select: an option that must exist
    #[arg(long, default_value = "", hide_default_value = true)]
    pub option: String,
    /// Print every match, one a line
    #[arg(long)]
    pub all: bool,
    /// How to read the description [default: tell from its form]
    #[arg(long, value_parser = words(Syntax::as_str_name))]
    pub syntax: Option<Syntax>,
    /// When a selector that worked before matches nothing, answer with the healed element
    #[arg(long)]
    pub heal: bool,
    /// Show why the winner won and the others lost
    #[arg(long)]
    pub explain: bool,
    /// How many candidates to show [default: 5 with --explain]
    #[arg(long, value_name = "N")]
    pub max_candidates: Option<u32>,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct Pin {
    #[command(flatten)]
    pub page: PageArgs,
    /// What later calls will ask for
    pub description: String,
    /// CSS or XPath that matches the element alone
    pub selector: String,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct Read {
    #[command(flatten)]
    pub page: PageArgs,
    /// Go on where an earlier read was cut
    #[arg(long, default_value = "", hide_default_value = true)]
    pub cursor: String,
    /// Print the page as a model is shown it, folded to at most this many bytes
    #[arg(long, value_name = "BYTES", num_args = 0..=1, require_equals = true, default_missing_value = "16000")]
    pub outline: Option<u32>,
}

#[derive(Args)]
pub struct Check {
    /// The output of `selectord cache export`
    pub fixtures: PathBuf,
    /// An HTML file named like the end of its route, a directory of them, or URL=FILE
    #[arg(required = true, value_name = "PAGE")]
    pub pages: Vec<String>,
    /// How to print the report
    #[arg(long, default_value = "table")]
    pub format: ReportFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReportFormat {
    Table,
    Json,
    Junit,
}

impl Target {
    pub fn load(&self, engine: &Engine, apply_flags: impl FnOnce(&mut Config)) -> Result<Config> {
        let path = |flag: &Option<PathBuf>, variable| {
            flag.clone().or_else(|| environment(variable).filter(|value| !value.is_empty()).map(PathBuf::from))
        };
        Config::load(path(&self.config, "SELECTORD_CONFIG").as_deref(), |config| {
            if let Some(data_dir) = path(&self.data_dir, "SELECTORD_DATA_DIR") {
                config.data_dir = data_dir;
            }
            if let Some(store) = self.store.as_ref().filter(|store| !store.is_empty()) {
                config.store.clone_from(store);
            }
            if !engine.models.is_empty() {
                config.choose_models(&engine.models);
            }
            config.ranker &= !engine.no_ranker;
            config.mode = engine.mode.or(engine.fixtures.is_some().then_some(Mode::Replay)).unwrap_or(config.mode);
            config.fixtures = engine.fixtures.clone().or(config.fixtures.take());
            apply_flags(config);
        })
    }
}

/// Parses the values of one of the protocol's enums, by the last words of their names.
fn words<E>(name: fn(&E) -> &'static str) -> impl TypedValueParser<Value = E>
where
    E: TryFrom<i32> + Clone + Send + Sync + 'static,
{
    let values = || (1..).map_while(|number| E::try_from(number).ok());
    PossibleValuesParser::new(values().map(|value| word(name(&value))))
        .map(move |given| values().find(|value| word(name(value)) == given).expect("clap checked the word"))
}

fn variable(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim_matches('%').into(), value.into()))
}
