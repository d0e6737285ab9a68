//! Reads a model's reply. Models wrap JSON in fences, prose and thoughts, and change their minds, so the last answer
//! outside the thoughts counts. Anything less than the agreed object is nonsense, never "nothing fits".

use serde_json::Value;

/// How many opening braces may lead nowhere, which bounds the work on a hostile reply.
const FALSE_STARTS: usize = 64;
/// The marks that open and close a model's thoughts, in small letters.
const THOUGHTS: [(&str, &str); 5] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Candidate {
    Number(u64),
    Selector(String),
}

impl Candidate {
    pub fn to_json(&self) -> Value {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Selector(selector) => selector.as_str().into(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// Best first, without repeats.
    pub candidates: Vec<Candidate>,
    /// The model says that the candidates fit equally.
    pub ambiguous: bool,
    /// The numbers of folded elements that it wants to see.
    pub unfold: Vec<u64>,
}

impl Reply {
    /// Reads `{"candidates": [7, "form#login button"]}`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_json(&last_object(text, &["candidates", "unfold"])?)
    }

    /// Reads `{"answers": [{"question": 1, "candidates": [7]}]}`, giving the reply to each of the questions.
    pub fn parse_shared(text: &str, questions: usize) -> Vec<Option<Self>> {
        let object = last_object(text, &["answers"]).unwrap_or_default();
        let answers = object["answers"].as_array().map_or(&[][..], Vec::as_slice);
        let reply_to = |question: usize| answers.iter().rfind(|answer| answer["question"] == question);
        (1..=questions).map(|question| Self::from_json(reply_to(question)?)).collect()
    }

    fn from_json(object: &Value) -> Option<Self> {
        let mut candidates = Vec::new();
        let unfold: Vec<u64> = object["unfold"].as_array().into_iter().flatten().filter_map(Value::as_u64).collect();
        let listed = object["candidates"].as_array().map(Vec::as_slice).or((!unfold.is_empty()).then_some(&[]))?;
        for value in listed.iter().take(1_000) {
            let candidate = match value {
                Value::Number(number) => Candidate::Number(number.as_u64()?),
                Value::String(text) => {
                    text.trim().parse().map_or_else(|_| Candidate::Selector(text.trim().into()), Candidate::Number)
                }
                _ => return None,
            };
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        Some(Self { candidates, ambiguous: object["ambiguous"] == true, unfold })
    }
}

/// The last object outside the thoughts that has a list under one of these keys.
fn last_object(text: &str, keys: &[&str]) -> Option<Value> {
    let (mut rest, mut last, mut false_starts) = (spoken(text), None, 0);
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        match values.next() {
            Some(Ok(object)) if keys.iter().any(|key| object[key].is_array()) => {
                (last, rest) = (Some(object), &rest[start + values.byte_offset()..]);
            }
            // The real answer may be in the part that is left unread.
            _ if false_starts == FALSE_STARTS => return None,
            // A later answer that is malformed still withdraws the one before it.
            _ => {
                let body = rest[start + 1..].split(['{', '}']).next().unwrap_or_default();
                let names_key = |key: &&str| {
                    body.split(',').any(|field| field.trim_start().trim_start_matches('"').starts_with(key))
                };
                last = last.filter(|_| !keys.iter().any(names_key));
                (false_starts, rest) = (false_starts + 1, &rest[start + 1..]);
            }
        }
    }
    last
}

/// What follows the last thought. A server may drop the opening mark, and a thought that never ends runs to the end.
fn spoken(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    let start = THOUGHTS.iter().filter_map(|(_, close)| Some(lower.rfind(close)? + close.len())).max().unwrap_or(0);
    let end = THOUGHTS.iter().filter_map(|(open, _)| lower[start..].find(open)).min();
    &text[start..end.map_or(text.len(), |end| start + end)]
}

#[cfg(test)]
mod tests {
    use super::{Candidate::*, *};

    #[test]
    fn finds_the_object_however_it_is_wrapped() {
        let wanted =
            Some(Reply { candidates: vec![Number(7), Selector("a.b".into())], ambiguous: false, unfold: Vec::new() });
        for text in [
            r#"{"candidates": [7, "a.b"]}"#,
            "Sure {!}\n```json\n{\"candidates\": [\"7\", \"a.b\", 7]}\n```",
            r#"<think>{"candidates": [1]}?</think> {"candidates": [7, "a.b"], "why": "x"}"#,
            r#"<thinking>{"candidates": [1]}</thinking>{"candidates": [7, "a.b"]}"#,
            r#"[THINK]{"candidates": [1]}[/THINK]{"candidates": [7, "a.b"]}"#,
            r#"First I thought {"candidates": [1]}, but no: {"candidates": [7, "a.b"]}. {"note": 1}"#,
        ] {
            assert_eq!(Reply::parse(text), wanted, "{text}");
        }
    }

    #[test]
    fn nonsense_is_not_an_empty_list() {
        for text in [
            "",
            "7",
            "{}",
            r#"{"candidates": [-1]}"#,
            r#"{"candidates": [7"#,
            r#"<think>{"candidates": []}"#,
            r#"<thinking>{"candidates": [1]}</thinking>"#,
            r#"{"candidates": [1]} No: {"candidates": [2"#,
            r#"{"candidates": [1]} No: {"why": "x", "candidates": [2"#,
        ] {
            assert_eq!(Reply::parse(text), None, "{text}");
        }
    }

    #[test]
    fn shared_answers_go_by_question_not_by_order() {
        let replies = Reply::parse_shared(r#"{"answers": [{"question": 2, "candidates": [4]}]}"#, 2);
        assert_eq!(replies, [None, Some(Reply { candidates: vec![Number(4)], ambiguous: false, unfold: Vec::new() })]);
    }
}
