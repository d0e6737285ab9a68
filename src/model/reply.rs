//! Reads a model's reply. Models wrap JSON in fences, prose and thoughts; anything less than the agreed object is
//! nonsense, never "nothing fits".

use serde_json::Value;

/// How many opening braces are tried, which bounds the work on a hostile reply.
const STARTS: usize = 32;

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
}

impl Reply {
    /// Reads `{"candidates": [7, "form#login button"]}`.
    pub fn parse(text: &str) -> Option<Self> {
        objects(text).find_map(|object| Self::from_json(&object))
    }

    /// Reads `{"answers": [{"question": 1, "candidates": [7]}]}`, giving the reply to each of the questions.
    pub fn parse_shared(text: &str, questions: usize) -> Option<Vec<Option<Self>>> {
        let object = objects(text).find(|object| object["answers"].is_array())?;
        let answers = object["answers"].as_array()?;
        let reply_to = |question: usize| answers.iter().find(|answer| answer["question"] == question);
        Some((1..=questions).map(|question| Self::from_json(reply_to(question)?)).collect())
    }

    fn from_json(object: &Value) -> Option<Self> {
        let mut candidates = Vec::new();
        for value in object["candidates"].as_array()?.iter().take(1_000) {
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
        Some(Self { candidates, ambiguous: object["ambiguous"] == true })
    }
}

fn objects(text: &str) -> impl Iterator<Item = Value> {
    let spoken = match text.rsplit_once("</think>") {
        Some((_, after)) => after,
        None if text.contains("<think>") => "",
        None => text,
    };
    let starts = spoken.match_indices('{').take(STARTS);
    starts.filter_map(|(start, _)| serde_json::Deserializer::from_str(&spoken[start..]).into_iter().next()?.ok())
}

#[cfg(test)]
mod tests {
    use super::{Candidate::*, *};

    #[test]
    fn finds_the_object_however_it_is_wrapped() {
        let wanted = Some(Reply { candidates: vec![Number(7), Selector("a.b".into())], ambiguous: false });
        for text in [
            r#"{"candidates": [7, "a.b"]}"#,
            "Sure {!}\n```json\n{\"candidates\": [\"7\", \"a.b\", 7]}\n```",
            r#"<think>{"candidates": [1]}?</think> {"candidates": [7, "a.b"], "why": "x"}"#,
        ] {
            assert_eq!(Reply::parse(text), wanted, "{text}");
        }
    }

    #[test]
    fn nonsense_is_not_an_empty_list() {
        for text in ["", "7", "{}", r#"{"candidates": [-1]}"#, r#"{"candidates": [7"#, r#"<think>{"candidates": []}"#] {
            assert_eq!(Reply::parse(text), None, "{text}");
        }
    }

    #[test]
    fn shared_answers_go_by_question_not_by_order() {
        let replies = Reply::parse_shared(r#"{"answers": [{"question": 2, "candidates": [4]}]}"#, 2).unwrap();
        assert_eq!(replies, [None, Some(Reply { candidates: vec![Number(4)], ambiguous: false })]);
    }
}
