//! Reads an export, or Lamia's `selector_resolutions.json`. One bad line refuses the whole file.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    cache::{
        Cache, Entry, Kind, Record, Topic,
        format::{self, VERSION},
        key::{self, namespace_or_default, normal_form},
        store::Durability,
    },
    error::{Error, Result},
    page::url::Address,
    proto::Outcome,
    text::clip,
};

impl Cache {
    /// Gives the number of entries. A namespace that is not empty replaces those of the lines.
    pub fn import(&self, contents: &str, namespace: &str) -> Result<u64> {
        let mut topics: BTreeMap<Topic, Vec<Entry>> = BTreeMap::new();
        let mut count = 0;
        for (mut topic, entry) in parse(contents)? {
            let chosen = if namespace.is_empty() { &topic.namespace } else { namespace };
            topic.namespace = namespace_or_default(chosen).into();
            topics.entry(topic).or_default().push(entry);
            count += 1;
        }
        loop {
            let (mut expected, mut writes) = (Vec::new(), BTreeMap::new());
            for (topic, entries) in &topics {
                let key = topic.key().as_bytes().to_vec();
                let held = self.store.get(&key)?;
                let mut record = Record::of(topic, held.as_deref())?;
                // The file's pins correct the store's, whatever their layouts.
                let is_pinned = |old: &Entry| {
                    entries
                        .iter()
                        .any(|new| new.kind == Kind::Pin && (&new.within, &new.values) == (&old.within, &old.values))
                };
                record.entries.retain(|old| old.kind != Kind::Pin || !is_pinned(old));
                entries.iter().for_each(|entry| _ = record.add(entry.clone(), "imported"));
                writes.extend([(key.clone(), record.encode(None)), key::registration(&topic.namespace)]);
                expected.push((key, held));
            }
            if self.store.commit(&expected, &Vec::from_iter(writes), Durability::Synced)? {
                self.bound.note_growth(count);
                return Ok(count);
            }
        }
    }
}

pub(super) fn parse(contents: &str) -> Result<Vec<(Topic, Entry)>> {
    let contents = contents.trim_start_matches('\u{feff}');
    let first = serde_json::Deserializer::from_str(contents).into_iter::<Value>().next();
    let is_lamia = match first {
        Some(Ok(Value::Object(map))) => map.keys().all(|name| name.contains('|')) || !map.contains_key("version"),
        Some(Err(_)) => contents.trim_start().starts_with('{') && !contents.contains("\"version\""),
        _ => false,
    };
    if is_lamia {
        return parse_lamia(contents);
    }
    let lines =
        contents.split('\n').enumerate().flat_map(|(index, line)| line.split('\r').map(move |part| (index, part)));
    lines
        .map(|(index, line)| (index, line.trim_start_matches('\u{feff}').trim()))
        .filter(|(_, line)| !line.is_empty())
        .map(|(index, line)| parse_line(line).map_err(|cause| refusal(index + 1, &cause)))
        .collect()
}

fn refusal(line: usize, cause: &str) -> Error {
    Error::invalid(format!("line {line}: {cause}. None of the file was used; mend the line, or export again"))
}

fn json_fault(error: &serde_json::Error) -> String {
    let text = error.to_string();
    clip(text.rsplit_once(" at line ").map_or(&text, |(cause, _)| cause), 200)
}

fn parse_line(text: &str) -> std::result::Result<(Topic, Entry), String> {
    let other_version = |version| format!("its version is {version}, and this release reads version {VERSION}");
    let (version, topic, entry) = format::read_line(text).map_err(|error| {
        match serde_json::from_str::<Value>(text).ok().and_then(|line| line["version"].as_u64()) {
            Some(version) if version != VERSION => other_version(version),
            _ => format!("it is not an exported entry ({})", json_fault(&error)),
        }
    })?;
    let is_complete = match entry.kind {
        Kind::Refusal => match entry.outcome {
            Outcome::NotFound | Outcome::Unsure => true,
            Outcome::Ambiguous | Outcome::NotActionable => !entry.elements.is_empty(),
            Outcome::Unspecified | Outcome::Found => false,
        },
        Kind::Imported if entry.elements.is_empty() => !entry.selector.is_empty(),
        _ => !entry.elements.is_empty() && (entry.all || entry.elements.len() == 1),
    };
    match () {
        () if version != VERSION => Err(other_version(version)),
        () if topic.description.trim().is_empty() => Err("its description is empty".into()),
        () if !is_complete || entry.elements.iter().any(|element| !is_tag(&element.traits.tag)) => {
            Err("it lacks the outcome, or the element with a proper tag, that its kind needs".into())
        }
        () => Ok((
            Topic { description: normal_form(&topic.description), ..topic },
            Entry { stats: Default::default(), ..entry },
        )),
    }
}

fn is_tag(text: &str) -> bool {
    !text.is_empty() && !text.contains(' ')
}

fn parse_lamia(contents: &str) -> Result<Vec<(Topic, Entry)>> {
    let map: BTreeMap<String, Value> = serde_json::from_str(contents).map_err(|error| {
        refusal(error.line(), &format!("it is neither an export nor a Lamia cache ({})", json_fault(&error)))
    })?;
    let parse = |(name, selector): (String, Value)| {
        lamia_entry(&name, &selector).map_err(|cause| {
            let before = contents.find(&Value::from(name.as_str()).to_string()).unwrap_or(0);
            refusal(contents[..before].matches('\n').count() + 1, &cause)
        })
    };
    map.into_iter().map(parse).collect()
}

fn lamia_entry(name: &str, selector: &Value) -> std::result::Result<(Topic, Entry), String> {
    // Both a description and a URL may hold a bar.
    let before_url = ["|http://", "|https://"].iter().filter_map(|start| name.rfind(start)).max();
    let bar = before_url.or_else(|| name.rfind('|')).filter(|&bar| !name[..bar].trim().is_empty());
    let bar = bar.ok_or("the key is not `description|hostname` or `description|URL`, and the line has no version")?;
    let (description, place) = (normal_form(&name[..bar]), name[bar + 1..].trim());
    let (origin, route) = match place.contains("://") {
        true => Address::parse(place).map(|address| (address.origin, address.route)).map_err(|error| error.message)?,
        false => (place.rsplit('@').next().unwrap_or_default().to_lowercase(), String::new()),
    };
    let selector =
        selector.as_str().map(str::trim).filter(|text| !text.is_empty()).ok_or("the value is not a selector")?;
    let entry = Entry { kind: Kind::Imported, selector: selector.into(), ..Entry::default() };
    Ok((Topic { origin, route, description, ..Topic::default() }, entry))
}
