//! Proves that nothing on screen is what a description names. A test that something is gone passes on this claim, so
//! not understanding a description proves nothing.
//!
//! There are four proofs: a name that is nowhere on screen, a label that is nowhere on screen, a kind of widget of
//! which none shows, and a row or a position that lacks the control that the others have. A control without a name
//! could be anything, so a proof that rests on labels needs every control of that kind to have one.

use super::{Objection, doubt, literal};
use crate::{
    evidence::{
        Evidence, Matcher,
        kind::{self, Kind},
        profile::Origin,
        values::widget_names,
    },
    page::{
        Attr, Flags, NodeId, Tag, Widget,
        index::{Hit, Source},
    },
    query::{
        Place, Term, Want,
        term::{SLIGHT, quality},
    },
    text::{lexicon::concept, words},
};

/// A label has at most this many terms, unless a kind word follows it.
const LONGEST_BARE_LABEL: usize = 3;
/// The least fit at which a control is of the kind that is named.
const SAME_KIND: f32 = 0.8;
/// The least support at which an element has a word, and not merely a related one.
const HAS_WORD: f32 = 0.5;
/// Widgets that come and go. Others, such as a hint or a badge, are too often plain text to be proven absent.
const PASSING: Widget = Widget::MESSAGE
    .union(Widget::ERROR)
    .union(Widget::SUCCESS)
    .union(Widget::WARNING)
    .union(Widget::SPINNER)
    .union(Widget::PROGRESS)
    .union(Widget::TOOLTIP)
    .union(Widget::DIALOG)
    .union(Widget::MENU);
const MESSAGES: Widget = Widget::MESSAGE.union(Widget::ERROR).union(Widget::SUCCESS).union(Widget::WARNING);

/// The proof in a sentence. `candidates` are the elements that the description's words lead to.
pub fn proof(matcher: &Matcher, candidates: &[&Evidence]) -> Option<String> {
    missing_name(matcher, candidates)
        .or_else(|| missing_widget(matcher))
        .or_else(|| missing_label(matcher, candidates))
        .or_else(|| missing_in_row(matcher, candidates))
}

/// Whether the gate would refuse any element, because quoted text or a name is nowhere on screen.
pub fn is_beyond_doubt(matcher: &Matcher) -> bool {
    let is_missing =
        |(_, term): (usize, &Term)| term.is_literal && literal::is_name(matcher, term) && !shows(matcher, term, false);
    matcher.query.wanted().any(is_missing)
}

/// Whether anything that shows has the term, by any spelling or synonym, in its text or its markup.
fn shows(matcher: &Matcher, term: &Term, in_scope: bool) -> bool {
    let page = matcher.page;
    let is_typed = || {
        let holds_it = |text: &str| words::stems(text).contains(&term.forms[0][0].stem);
        let fields = matcher.index.fields.iter().filter(|&&field| page.is_visible(field));
        fields.flat_map(|&field| page.subtree(field)).any(|node| {
            page.attr(node, Attr::Typed).is_some_and(holds_it)
                || (page.is(node, Flags::TYPED) && holds_it(page.raw_text(node)))
        })
    };
    let counts = |&&(hit, quality): &&(Hit, f32)| {
        // A word in the class of a wrapper says little, and the scope's own name is none of its contents.
        let is_telling = hit.source <= Source::Said
            || (quality > quality::NEAR && page.lineage(hit.node).take(3).any(|outer| page.is_control(outer)));
        is_telling
            && !page.is(hit.node, Flags::UNRENDERED | Flags::OFFSCREEN)
            && (!in_scope || page.contains(matcher.ask.scope, hit.node))
    };
    // A name is not matched by a synonym, but "Fri" is reason enough not to call Friday absent.
    let senses = term.forms[0][0].senses.iter().filter(|_| term.is_literal && term.is_common);
    let mut synonyms = senses.flat_map(|concept| matcher.index.concept_hits(concept));
    term.hits.iter().any(|hit| counts(&hit)) || synonyms.any(|hit| counts(&&(hit, quality::SYNONYM))) || is_typed()
}

/// Whether a control of the kind that is wanted shows, and nothing says what it is.
fn has_nameless(matcher: &Matcher, nodes: impl Iterator<Item = NodeId>) -> bool {
    let (page, want) = (matcher.page, matcher.query.want());
    let is_in_place = |id| matcher.query.places.iter().all(|&place| matcher.place_fit(place, id) > 0.0);
    let mut controls = nodes.filter(|&id| {
        page.is_control(id)
            && page.is_visible(id)
            && !page.is(id, Flags::COVERED | Flags::ARIA_HIDDEN)
            && is_in_place(id)
    });
    controls.any(|id| {
        let profile = matcher.profile(id);
        let may_fit =
            want.map_or(profile.kind.is_pressed(), |want| kind::fit(want, profile.kind, profile.looks) >= SAME_KIND);
        let is_part_of_another = page.ancestors(id).take(4).any(|outer| page.is_widget(outer))
            || page.descendants(id).any(|inner| page.is_control(inner));
        let least_telling = if profile.kind.is_pressed() { Origin::Choice } else { Origin::Code };
        may_fit && !is_part_of_another && !profile.phrases.iter().any(|said| said.origin <= least_telling)
    })
}

fn missing_name(matcher: &Matcher, candidates: &[&Evidence]) -> Option<String> {
    let page = matcher.page;
    let is_missing = |&(_, term): &(usize, &Term)| {
        // A short word may be drawn, and a common one in the head may be where an act leads: "go back to April".
        let is_loose = term.segment == 0 && !term.is_means && (term.is_common || term.may_be_mistyped(matcher.index));
        let is_certain = term.is_quoted || term.date.is_some() || (term.text.len() > 2 && !is_loose);
        // In the head, a capital may also be on a paraphrase of what an icon does.
        let may_be_icon = term.segment == 0
            && !term.is_quoted
            && term.date.is_none()
            && !candidates.iter().any(|one| one.wording.precision == 1.0 && one.wording.recall > 0.0);
        term.is_literal
            && is_certain
            && !shows(matcher, term, false)
            && !(may_be_icon && has_nameless(matcher, matcher.page.descendants(matcher.ask.scope)))
    };
    // A browser keeps what is typed, and that may be all that names a row.
    let is_edited = |&field: &NodeId| {
        page.is_visible(field)
            && page.is_fillable(field)
            && page.row(field).is_some_and(|row| row.is_declared(page) && row.count() > 1)
            && page.is_withheld(field, Attr::Value)
    };
    let (_, term) = matcher
        .query
        .wanted()
        .filter(is_missing)
        .find(|(_, term)| term.segment == 0 || !matcher.index.fields.iter().any(is_edited))?;
    Some(format!("nothing on the page says {:?}", term.text))
}

/// For "loading spinner", "error toast" or "the dialog", and for anything that is said to be in a dialog.
fn missing_widget(matcher: &Matcher) -> Option<String> {
    let (page, query, scope) = (matcher.page, &matcher.query, matcher.ask.scope);
    let names = |term: &Term| -> Widget {
        widget_names().into_iter().filter(|(_, name)| term.concepts.contains(name)).map(|(widget, _)| widget).collect()
    };
    let is_noun = |term: &&Term| !term.concepts.contains(&concept!("menu"));
    let last = query
        .head()
        .last()
        .map(|(_, term)| term)
        .filter(is_noun)
        .filter(|_| matches!(query.want(), None | Some(Want::Text | Want::Icon | Want::Box)));
    // "Message" and "notification" also name a chat's texts and a bell, unless another word says which is meant.
    let is_plain = |term: &Term| {
        [concept!("message"), concept!("notification"), concept!("banner")]
            .iter()
            .any(|name| term.concepts.contains(name))
    };
    let is_certain = |last: &&Term| {
        !is_plain(last) || query.head().any(|(_, term)| !is_plain(term) && names(term).intersects(MESSAGES))
    };
    let named = match query.want() {
        Some(Want::Dialog) => Widget::DIALOG,
        _ if query.places.contains(&Place::In(Widget::DIALOG)) => Widget::DIALOG,
        _ => last.filter(is_certain).map_or(Widget::empty(), names) & PASSING,
    };
    let kinds = if named.intersects(MESSAGES) {
        MESSAGES
    } else if named == Widget::DIALOG {
        Widget::DIALOG | Widget::MENU | Widget::TOOLTIP
    } else {
        named
    };
    let shown = page.widgets_in(scope, kinds);
    // A message of another tone is not this one, if each says which it has.
    let tones: Widget =
        query.head().map(|(_, term)| names(term)).collect::<Widget>() & (Widget::ERROR | Widget::SUCCESS);
    let has_other_tone = |&id: &NodeId| {
        let own: Widget = page.subtree(id).map(|node| page.widget(node)).collect();
        !tones.is_empty() && own.intersects(Widget::ERROR | Widget::SUCCESS) && !own.intersects(tones)
    };
    // What no class names may still float over the page, move without end, or say what it is.
    let may_be_one = |id: NodeId| {
        let is_unnamed_layer = || {
            page.is(id, Flags::FLOATING)
                && page.words_in(id).next().is_some()
                && page.as_row(id).is_none_or(|row| row.count() == 1)
                && page.subtree(id).take(8).chain(page.ancestors(id)).all(|node| {
                    (page.widget(node) & ((Widget::REGIONS | MESSAGES) - Widget::FORM - Widget::MAIN)).is_empty()
                })
                && !page.lineage(id).take(4).any(|outer| page.is_control(outer) || page.tag(outer) == Tag::Label)
                && page.subtree(id).len() * 2 < page.node_count()
        };
        // HTML does not say what moves.
        let is_marked_as_one = || {
            let has_it = |term: &Term| term.hits.iter().any(|(hit, _)| hit.node == id && hit.source == Source::Code);
            !page.is_live() && page.words_in(id).next().is_none() && query.head().any(|(_, term)| has_it(term))
        };
        page.is_visible(id)
            && match named {
                _ if named.contains(Widget::SPINNER) => page.is(id, Flags::ANIMATED) || is_marked_as_one(),
                _ if named.intersects(MESSAGES) => {
                    is_unnamed_layer()
                        || (!tones.contains(Widget::SUCCESS) && page.attr_is(id, Attr::AriaInvalid, "true"))
                }
                _ => is_unnamed_layer() || page.is(id, Flags::IN_MODAL),
            }
    };
    let is_spoken = named != Widget::DIALOG
        && query.head().any(|(_, term)| {
            !is_plain(term)
                && term.hits.iter().any(|(hit, quality)| {
                    hit.source == Source::Text
                        && *quality > quality::NEAR
                        && page.contains(scope, hit.node)
                        && page.is_visible(hit.node)
                        && !shown.iter().any(|&widget| page.contains(widget, hit.node))
                })
        });
    let is_inside_one = page.widgets_around(scope).intersects(kinds);
    let is_absent = !named.is_empty()
        && !is_inside_one
        && !is_spoken
        && shown.iter().all(has_other_tone)
        && !page.descendants(scope).any(may_be_one);
    is_absent.then(|| {
        format!("no {} shows", (if tones.is_empty() { named } else { tones }).names().next().unwrap_or_default())
    })
}

/// The head is written as a label is, and no control of its kind has all of its words.
fn missing_label(matcher: &Matcher, candidates: &[&Evidence]) -> Option<String> {
    let query = &matcher.query;
    let head = || query.head().filter(|(_, term)| term.weight > SLIGHT);
    let (_, first) = head().next()?;
    let is_label = (first.is_capital || first.is_quoted || (first.start == 0 && query.starts_with_capital))
        && query.ordinal.is_none()
        && (first.is_quoted || !matcher.ask.description.contains(&first.text.to_uppercase()))
        && !head().any(|(_, term)| term.may_be_mistyped(matcher.index))
        && !matches!(query.want(), Some(Want::Icon | Want::Image | Want::Text | Want::Value))
        && (query.want().is_some() || head().count() <= LONGEST_BARE_LABEL);
    let may_be_it = |one: &&Evidence| {
        let has = |at: usize| one.supports[at].own >= HAS_WORD && one.supports[at].origin != Some(Origin::Wrapper);
        let is_near = |at: usize| one.supports[at].bearing().is_some();
        let has_each = head().all(|(at, _)| has(at) || is_near(at));
        // A field, or a control with no words of its own, is called after what stands by it.
        let borrows = !one.kind.is_pressed() || matcher.page.words_in(one.id).next().is_none();
        let has_one =
            head().any(|(at, _)| has(at) || (borrows && one.supports[at].bearing().is_some_and(|near| near.gap <= 1)));
        let is_its_kind = one.kind_fit.is_none_or(|fit| fit >= 0.5 || (fit > 0.0 && one.wording.precision == 1.0));
        // Fields are seldom called by their very labels.
        let is_like = !one.kind.is_pressed()
            && one.kind_fit >= Some(SAME_KIND)
            && head().any(|(at, _)| one.supports[at].shown() >= quality::SYNONYM);
        // "Save" may be what "Save settings button" means, though no word says "settings".
        let is_abridged =
            one.wording.precision == 1.0 && head().any(|(at, _)| has(at)) && one.kind_fit.is_none_or(|fit| fit >= 0.5);
        matcher.page.is_visible(one.id)
            && is_its_kind
            && ((has_each && has_one) || is_abridged || is_like)
            && !matches!(doubt(matcher, one), Some(Objection::Opposite(_) | Objection::Partial))
    };
    // An icon stands for a common word.
    let may_be_nameless = (first.is_common || !matches!(query.want(), None | Some(Want::Button | Want::Link)))
        && has_nameless(matcher, matcher.page.descendants(matcher.ask.scope));
    let is_absent = is_label && !may_be_nameless && !candidates.iter().any(may_be_it);
    let words: Vec<&str> = head().map(|(_, term)| term.text.as_str()).collect();
    is_absent.then(|| format!("nothing on the page is labelled {:?}", words.join(" ")))
}

/// Controls have the very label, but each is in another row or at another position, and the row that is named has
/// nothing that could be it.
fn missing_in_row(matcher: &Matcher, candidates: &[&Evidence]) -> Option<String> {
    let page = matcher.page;
    let labelled: Vec<_> = candidates
        .iter()
        .filter(|one| page.is_visible(one.id) && one.kind != Kind::Text && one.wording.recall >= quality::NEAR)
        .collect();
    let objections: Vec<Objection> = labelled.iter().map(|one| doubt(matcher, one)).collect::<Option<_>>()?;
    let exact = labelled.iter().position(|one| one.wording.is_exact())?;
    let is_proven = match (&objections[exact], matcher.query.ordinal) {
        (Objection::Position, Some(ordinal)) => {
            let count =
                page.row(labelled[exact].id).map_or(labelled.len(), |row| labelled.len().max(row.count() as usize));
            ordinal.position.unsigned_abs() as usize > count
        }
        (Objection::Elsewhere(_), None) => {
            let own = page.row(labelled[exact].id).filter(|row| row.is_declared(page))?;
            let names = matcher.query.wanted().filter(|(_, term)| term.is_literal).flat_map(|(_, term)| &term.hits);
            let rows = names
                .filter(|(hit, _)| hit.source <= Source::Said && page.is_visible(hit.node))
                .flat_map(|(hit, _)| page.rows_around(hit.node));
            !has_nameless(matcher, rows.filter(|row| row.is_beside(own)).flat_map(|row| row.nodes(page)))
        }
        _ => false,
    };
    is_proven.then(|| {
        format!("the closest element is {:?}, but {}", matcher.profile(labelled[exact].id).caption, objections[exact])
    })
}
