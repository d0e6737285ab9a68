//! The words that give a description its structure: verbs, kinds, places, ordinals, states and relations.

use super::Reader;
use crate::{
    page::Widget,
    query::{
        Ordinal, Segment, Want,
        grammar::{GRAMMAR, Place, Relation, State, Uses, Verb},
        term::{SLIGHT, Term},
    },
    text::lexicon::concept,
};

impl Reader {
    /// Takes the "from the bottom" of "second row from the bottom".
    pub(super) fn count_backwards(&mut self, at: usize) -> Option<usize> {
        let words = self.words[at..].iter().take(3).map(|word| word.text.as_str());
        let taken = match words.collect::<Vec<_>>()[..] {
            ["from", "the", "bottom" | "end" | "right" | "last"] => 3,
            ["from", "bottom" | "end" | "right" | "last", ..] => 2,
            _ => return None,
        };
        self.query.ordinal.as_mut().filter(|ordinal| ordinal.position > 0)?.position *= -1;
        Some(taken)
    }

    /// "The checked box", where no label says "Checked" and nobody is said to have selected it.
    pub(super) fn names_state(&self, at: usize, state: State) -> bool {
        let word = &self.words[at];
        let want = GRAMMAR.longest(&self.tokens[at + 1..]).1.want.filter(|_| self.only_kinds_from(at + 1));
        let has_states = matches!(want, Some(Want::Checkbox | Want::Radio | Want::Toggle | Want::Option));
        (want == Some(Want::Tab) || has_states && state != State::Current)
            && self.segment == 0
            && !(word.is_whole || word.is_bound || word.starts_run || word.is_capital || word.after_hyphen)
    }

    /// Takes what there is to type from the end of "fill Password with “…”" or "set Name to “…”".
    pub(super) fn value_to_type(&mut self, at: usize) -> Option<usize> {
        let (word, rest) = self.words[at..].split_first()?;
        let is_value = self.query.verb == Some(Verb::Fill)
            && matches!(word.text.as_str(), "with" | "to")
            && !word.is_quoted
            && self.query.required(0).next().is_some_and(|term| !term.is_quoted || word.text == "with")
            && !rest.is_empty()
            && rest.iter().all(|word| word.is_quoted);
        is_value.then(|| (at..self.words.len()).map(|next| self.term(next, 1, 0.0)).sum())
    }

    /// Takes a word that gives structure, if this is one.
    pub(super) fn structure(&mut self, at: usize, length: usize, form: usize, uses: Uses) -> Option<usize> {
        let word = self.words[at].clone();
        let (next, is_label) = (at + length, word.is_bound || word.starts_run);
        let ends_segment = self.ends_segment(next);
        let is_opening =
            self.segment == 0 && self.query.terms.iter().all(|term| term.segment != 0 || term.forms[0][0].is_stop);
        if let Some(verb) = uses.verb.filter(|_| is_opening && next < self.tokens.len() && self.query.verb.is_none()) {
            // "Type field" and "Select button" name a label.
            let only_kind_follows = GRAMMAR.longest(&self.tokens[next..]).1.want.is_some()
                && self.ends_segment(next + 1)
                && !(verb == Verb::Click && self.words[next].is_whole && !word.is_whole);
            if form <= length && !only_kind_follows && (!word.starts_run || verb == Verb::Click) {
                self.query.verb = Some(verb);
                return Some(self.term(at, length, 0.0));
            }
        }
        // "Where I type a query", "where to enter a code"
        let says_where = self.query.verb == Some(Verb::Go) && self.words[0].text == "where" && self.is_head_empty();
        if says_where && uses.verb == Some(Verb::Fill) && !ends_segment && !word.is_capital && !is_label {
            self.query.verb = uses.verb;
            return Some(self.term(at, length, 0.0));
        }
        if let Some(taken) = self.ordinal(at, length, form, uses) {
            return Some(taken);
        }
        if form > length && !(uses.want.is_some() && ends_segment) && !(uses.place.is_some() && self.segment != 0) {
            return None;
        }
        if uses.every && is_opening && !is_label && !ends_segment {
            return Some(self.term(at, length, 0.0));
        }
        if uses.except
            && !word.is_bound
            && at > 0
            && (word.after_comma
                || length > 1
                || !uses.negation
                || self.tokens.get(next).is_some_and(|token| token.is_article))
        {
            self.open(Segment { is_excluded: true, ..Segment::default() });
            return Some(length);
        }
        // "Choose 1985 as the year"
        let gives_value = matches!(self.query.verb, Some(Verb::Fill | Verb::Pick))
            && word.text == "as"
            && self.query.required(0).any(|term| term.is_literal);
        if let Some(relation) = uses.relation.or(gives_value.then_some(Relation::Inside)).filter(|_| {
            let is_whole_label = self.is_head_empty() && word.is_whole && self.only_kinds_from(next);
            let starts_label = word.starts_run && (at == 0 || length == 1 && word.is_capital);
            next < self.tokens.len() && !(word.is_bound || word.after_hyphen || is_whole_label || starts_label)
        }) {
            self.relate(relation, next);
            return Some(length);
        }
        let in_anchor = self.segment != 0;
        if let Some(place) = uses.place.filter(|_| {
            let starts_label = word.starts_run && self.words.get(next).is_some_and(|next| next.is_bound && !in_anchor);
            !word.is_bound && !starts_label
        }) {
            let is_modifier = !ends_segment
                && !self.only_kinds_from(next)
                && place != Place::In(Widget::NAVIGATION)
                && matches!(place, Place::In(_));
            let counts = self.query.ordinal.is_some() && !ends_segment;
            let is_aside = word.after_comma && ends_segment && !self.is_head_empty();
            if self.query.segments[self.segment].is_excluded && ends_segment && self.is_segment_empty() {
                self.query.segments[self.segment].place = Some(place);
                return Some(length);
            }
            if (in_anchor && !self.query.segments[self.segment].is_excluded) || is_modifier || counts || is_aside {
                self.query.places.push(place);
                self.query.segments[self.segment].names_part |= in_anchor;
                return Some(self.term(at, length.max(form), 0.0));
            }
        }
        let want = uses.want.filter(|_| (!word.is_bound || ends_segment) && !self.joins_next && !self.names_means)?;
        // A container's or a text's name is a kind only at the end: "card number", "text size".
        let is_always_kind = matches!(
            want,
            Want::Button
                | Want::Link
                | Want::Field
                | Want::TextArea
                | Want::Dropdown
                | Want::Checkbox
                | Want::Radio
                | Want::Icon
        );
        let numbered = self.tokens.get(next).is_some_and(|token| token.is_number) && want.is_container();
        if !(ends_segment || numbered || self.only_kinds_from(next) || (is_always_kind && !word.starts_run))
            || (word.is_capital && (word.is_bound || word.is_whole && !is_always_kind && self.is_segment_empty()))
            || (word.is_whole && word.is_capital && self.is_segment_empty() && self.only_kinds_from(next))
            || (word.is_whole
                && at == 0
                && !is_always_kind
                && self.words.get(next).is_some_and(|next| next.after_comma))
        {
            return None;
        }
        // "Dialog heading", "form button"
        let holds_it = want.region().is_some() && self.segment == 0 && self.only_kinds_from(next) && !word.is_bound;
        if holds_it || self.is_object(at, want, is_always_kind) {
            self.query.places.extend(want.region().map(Place::In));
            return Some(self.term(at, length, if want.is_container() { 0.0 } else { 1.0 }));
        }
        let segment = &mut self.query.segments[self.segment];
        if segment.want.is_none_or(|earlier| is_always_kind && earlier != Want::Icon || earlier == Want::Item)
            && !(want == Want::Text && self.query.verb == Some(Verb::Fill))
        {
            segment.want = Some(want);
        }
        segment.names_part |= !matches!(want, Want::Row | Want::Card | Want::Item | Want::Column);
        self.query.places.extend(
            want.holder()
                .filter(|_| {
                    matches!(segment.relation, Some(Relation::Inside | Relation::About)) && !segment.is_excluded
                })
                .map(Place::In),
        );
        let number = self.query.terms.len();
        self.term(at, length, 0.0);
        self.query.terms[number].is_kind = true;
        Some(length)
    }

    /// Whether the kind word is what the head acts on, as in "close the dialog" and "insert a link".
    fn is_object(&self, at: usize, want: Want, is_always_kind: bool) -> bool {
        let mut head = self.query.required(0);
        let (Some(verb), 0) = (head.next(), self.segment) else { return false };
        let ends_it = [concept!("close"), concept!("submit"), concept!("cancel"), concept!("reset")];
        let has_article = self.tokens[at - 1].is_article;
        !verb.concepts.is_empty()
            && (has_article && head.next().is_none() && (!is_always_kind || want == Want::Link)
                || matches!(want, Want::Dialog | Want::Form) && verb.concepts.iter().any(|one| ends_it.contains(one)))
    }

    fn ordinal(&mut self, at: usize, length: usize, form: usize, uses: Uses) -> Option<usize> {
        let word = &self.words[at];
        let digits = word.text.trim_end_matches(char::is_alphabetic);
        let suffixed = digits.parse().ok().filter(|_| matches!(&word.text[digits.len()..], "st" | "nd" | "rd" | "th"));
        let counted = at
            .checked_sub(1)
            .filter(|_| !word.is_bound)
            .and_then(|before| GRAMMAR.uses(self.tokens[before].surface).want);
        let numbered = word
            .text
            .parse()
            .ok()
            .filter(|&number| number < 1000 && matches!(counted, Some(Want::Row | Want::Item | Want::Card)));
        let position =
            uses.ordinal.or(suffixed).or(numbered).filter(|&position| position != 0 && self.query.ordinal.is_none())?;
        let next = at + length;
        let next_senses = self.tokens.get(next).map(|token| token.senses).unwrap_or_default();
        let names_page = matches!(position, 1 | -1) && next_senses.has(concept!("page")) && self.tokens[next].span == 1;
        let is_participle = self
            .words
            .get(next)
            .is_some_and(|next| position == -1 && next.text.ends_with("ed") && self.ends_segment(at + length + 1));
        // "6th grade", "first-time", "the first 30 minutes"
        let is_wording = word.has_next
            || self.words.get(next).is_some_and(|next| next.after_hyphen && !next.text.starts_with("to"))
            || self.tokens.get(next).is_some_and(|next| next.is_number && suffixed.is_none());
        let is_label = is_wording || word.is_bound || word.starts_run || (word.is_capital && position == -1);
        if numbered.is_none()
            && (form > length
                || is_label
                || names_page
                || is_participle
                || (next == self.tokens.len() && self.segment == 0))
        {
            return None;
        }
        self.query.ordinal = Some(Ordinal { position, segment: self.segment });
        Some(length)
    }

    fn relate(&mut self, relation: Relation, next: usize) {
        let head = self.query.segments[0];
        let fills = matches!(self.query.verb, Some(Verb::Fill | Verb::Pick)) && self.segment == 0;
        let follows = |is_kind: fn(Want) -> bool| {
            let mut rest = (next..self.tokens.len()).take_while(|&at| at == next || !self.ends_segment(at));
            rest.any(|at| GRAMMAR.longest(&self.tokens[at..]).1.want.is_some_and(is_kind))
        };
        let names_field = fills
            && relation == Relation::Inside
            && head.want.is_none()
            && (follows(Want::is_field)
                || !follows(Want::is_container) && self.query.terms.iter().any(|term| term.is_literal));
        let names_label = self.segment == 0
            && fills
            && head.want.is_some_and(Want::is_field)
            && matches!(relation, Relation::With | Relation::Under);
        let is_labelled = head.want.is_some_and(|want| want.is_field() || matches!(want, Want::Checkbox | Want::Radio));
        let says_purpose = self.segment == 0
            && self.is_head_empty()
            && self.query.ordinal.is_none()
            && (relation == Relation::With
                || relation == Relation::About && is_labelled && !follows(Want::is_container));
        let done_somehow = [
            concept!("sign-in"),
            concept!("sign-up"),
            concept!("continue"),
            concept!("pay"),
            concept!("checkout"),
            concept!("share"),
            concept!("connect"),
        ];
        let is_done_somehow = |term: &Term| term.concepts.iter().any(|concept| done_somehow.contains(concept));
        let names_means = relation == Relation::With
            && self.segment == 0
            && self.query.required(0).last().is_some_and(is_done_somehow)
            && !self.tokens[next].is_article
            && !self.tokens[next].senses.any_of(&[
                concept!("email"),
                concept!("password"),
                concept!("username"),
                concept!("phone"),
            ]);
        if names_means {
            self.names_means = true;
        } else if names_field || names_label {
            // What came before describes the value to enter, and a quoted value says nothing of the field.
            let is_named = |at: usize| !self.tokens[at].is_stop && !self.only_kinds_from(at);
            let has_label = (next..self.tokens.len()).find(|&at| !self.tokens[at].is_article).is_some_and(is_named);
            for term in self.query.terms.iter_mut().filter(|term| term.is_required()) {
                let says_nothing = term.forms[0][0].senses.is_empty() || term.is_quoted && has_label;
                term.weight = if term.is_literal && (term.text.len() > 1 || term.forms[0][0].is_number) && says_nothing
                {
                    0.0
                } else {
                    SLIGHT
                };
                term.is_literal = false;
            }
        } else if !says_purpose {
            let is_excluded = self.query.segments[self.segment].is_excluded;
            let is_sequence = matches!(self.words[next - 1].text.as_str(), "after" | "before");
            self.open(Segment { relation: Some(relation), is_excluded, is_sequence, ..Segment::default() });
        }
    }
}
