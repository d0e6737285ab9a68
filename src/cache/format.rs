//! Version 1 of what is written to a store or an export. These types are the format: the rest of the code may rename
//! and reshape its own freely. A field may be added if it has a default; any other change needs a new version.

use serde::{Deserialize, Serialize};

use crate::{cache, identity, proto, selector::Variables};

pub const VERSION: u64 = 1;

pub fn read_record(json: &[u8]) -> serde_json::Result<cache::Record> {
    serde_json::from_slice::<Record>(json).map(Convert::convert)
}

pub fn write_record(record: &cache::Record, out: &mut Vec<u8>) {
    let record: Record = record.clone().convert();
    serde_json::to_writer(out, &record).expect("a record is plain data");
}

/// A line of an export, with the version that it claims.
pub fn read_line(json: &str) -> serde_json::Result<(u64, cache::Topic, cache::Entry)> {
    serde_json::from_str(json).map(|Line { version, topic, entry }| (version, topic.convert(), entry.convert()))
}

pub fn write_line(topic: cache::Topic, entry: cache::Entry) -> String {
    let line =
        Line { version: VERSION, topic: topic.convert(), entry: Entry { life: Life::default(), ..entry.convert() } };
    serde_json::to_string(&line).expect("an entry is plain data")
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Between a type of the format and its counterpart in memory, in either direction.
trait Convert<T> {
    fn convert(self) -> T;
}

impl<T: Convert<U>, U> Convert<Vec<U>> for Vec<T> {
    fn convert(self) -> Vec<U> {
        self.into_iter().map(Convert::convert).collect()
    }
}

impl<T: Convert<U>, U> Convert<Option<U>> for Option<T> {
    fn convert(self) -> Option<U> {
        self.map(Convert::convert)
    }
}

impl<T: Convert<U>, U> Convert<(u64, String, U)> for (u64, String, T) {
    fn convert(self) -> (u64, String, U) {
        (self.0, self.1, self.2.convert())
    }
}

macro_rules! unchanged {
    ($($plain:ty),*) => {$(
        impl Convert<$plain> for $plain {
            fn convert(self) -> Self {
                self
            }
        }
    )*};
}

unchanged!(String, bool, i32, u32, u64, usize, Variables);

/// Declares a struct of the format. Each field is `name on disk = name in memory: type`. Those before the `;` are always
/// written, and those after it only when they are not the default.
macro_rules! stored {
    ($name:ident = $memory:path {
        $($(#[$always_meta:meta])* $always:ident = $always_own:ident: $always_type:ty),*;
        $($(#[$meta:meta])* $field:ident = $own:ident: $type:ty),* $(,)?
    }) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        struct $name {
            $($(#[$always_meta])* $always: $always_type,)*
            $($(#[$meta])* #[serde(default, skip_serializing_if = "is_default")] $field: $type,)*
        }

        impl Convert<$name> for $memory {
            fn convert(self) -> $name {
                $name { $($always: self.$always_own.convert(),)* $($field: self.$own.convert(),)* }
            }
        }

        impl Convert<$memory> for $name {
            #[allow(clippy::needless_update, reason = "some types have fields that are never stored")]
            fn convert(self) -> $memory {
                $memory { $($always_own: self.$always.convert(),)* $($own: self.$field.convert(),)* ..Default::default() }
            }
        }
    };
}

/// Declares an enum of the format, whose first variant is the default.
macro_rules! named {
    ($name:ident = $memory:ty { $first:ident $first_text:literal $(, $variant:ident $text:literal)* $(,)? }) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        enum $name {
            #[default]
            #[serde(rename = $first_text)]
            $first,
            $(#[serde(rename = $text)] $variant,)*
        }

        impl Convert<$name> for $memory {
            fn convert(self) -> $name {
                match self { Self::$first => $name::$first, $(Self::$variant => $name::$variant,)* }
            }
        }

        impl Convert<$memory> for $name {
            fn convert(self) -> $memory {
                match self { Self::$first => <$memory>::$first, $(Self::$variant => <$memory>::$variant,)* }
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
struct Line {
    version: u64,
    #[serde(flatten)]
    topic: Topic,
    #[serde(flatten)]
    entry: Entry,
}

stored!(Record = cache::Record { topic = topic: Topic, entries = entries: Vec<Entry>; });

stored!(Topic = cache::Topic {
    #[serde(default, skip_serializing_if = "is_default")] namespace = namespace: String,
    origin = origin: String,
    route = route: String,
    description = description: String;
    variables = variables: Variables,
});

stored!(Entry = cache::Entry {
    kind = kind: Kind;
    within = within: String,
    action = action: Action,
    all = all: bool,
    outcome = outcome: Outcome,
    reason = reason: String,
    selector = selector: String,
    follows = follows: Follows,
    elements = elements: Vec<Element>,
    former = former: Vec<Element>,
    passed_over = passed_over: Vec<u32>,
    layout = layout: String,
    content = content: String,
    values = values: String,
    model = model: String,
    generation = generation: u32,
    life = stats: Life,
});

stored!(Life = cache::entry::Stats {;
    serial = serial: u32,
    created = created: u64,
    used = used: u64,
    hits = hits: u64,
    heals = heals: u32,
    tokens = tokens: u32,
    history = history: Vec<(u64, String, Option<Heal>)>,
});

stored!(Heal = proto::Heal {;
    before = before: String,
    after = after: String,
    #[serde(rename = "selectorBefore")] selector_before = selector_before: String,
    #[serde(rename = "selectorAfter")] selector_after = selector_after: String,
});

stored!(Element = identity::Fingerprint {
    #[serde(default)] selector = selector: String,
    #[serde(default, skip_serializing_if = "is_default")] path = path: Vec<Hop>,
    #[serde(flatten)] traits = traits: Traits;
    row = row: Option<Row>,
    column = column: Option<String>,
    cues = anchors: Vec<Cue>,
    setting = setting: Vec<String>,
    dialog = dialog: Option<Dialog>,
    shares_destination = shares_destination: bool,
    namesakes = namesakes: bool,
    twins = twins: Option<Twins>,
    position = position: Option<Position>,
    neighbours = neighbours: Vec<u32>,
    grounds = grounds: Vec<String>,
});

stored!(Hop = identity::Hop {; selector = selector: String, frame = is_frame: bool });

stored!(Traits = identity::Traits {
    #[serde(default)] tag = tag: String;
    role = role: String,
    #[serde(rename = "type")] field_type = field_type: String,
    name = name: String,
    label = label: String,
    destination = destination: String,
    icon = icon: String,
    handles = handles: Vec<String>,
    passive = passive: bool,
});

stored!(Row = identity::RowKey {
    #[serde(default)] texts = texts: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")] details = details: Vec<String>,
    #[serde(default)] tag = tag: String,
    #[serde(default)] up = up: usize;
    strict = strict: bool,
    shares_destination = shares_destination: bool,
});

stored!(Cue = identity::Anchor { text = text: String, offset = offset: i32; between = between: usize });
stored!(Dialog = identity::Dialog { title = title: String; pattern = pattern: String });
stored!(Twins = identity::Twins { index = index: usize, count = count: usize, telling = telling: Vec<String>; });
stored!(Position = identity::Position { nesting = nesting: u32, index = index: usize, count = count: usize; });

named!(Kind = cache::Kind {
    Local "local", Model "model", Pin "pin", Selector "selector", Imported "imported", Refusal "refusal", Ban "ban",
    Borrowed "borrowed",
});

named!(Follows = identity::Follows { Content "content", Position "position", Label "label" });

named!(Action = proto::Action {
    Unspecified "ACTION_UNSPECIFIED", Click "ACTION_CLICK", Fill "ACTION_FILL", Select "ACTION_SELECT",
    Check "ACTION_CHECK", Upload "ACTION_UPLOAD", Read "ACTION_READ", Hover "ACTION_HOVER", Press "ACTION_PRESS",
    Inspect "ACTION_INSPECT",
});

named!(Outcome = proto::Outcome {
    Unspecified "OUTCOME_UNSPECIFIED", Found "OUTCOME_FOUND", Ambiguous "OUTCOME_AMBIGUOUS",
    NotFound "OUTCOME_NOT_FOUND", NotActionable "OUTCOME_NOT_ACTIONABLE", Unsure "OUTCOME_UNSURE",
});
