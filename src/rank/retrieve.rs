//! Picks, from the whole page, the few dozen elements that are worth a close look.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    evidence::{
        Matcher,
        kind::{self, Kind, Looks},
        ordinal, own_support,
        owners::owners,
        values::widget_names,
    },
    page::{
        Flags, NodeId, Tag, Widget,
        index::{Hit, Source},
    },
    query::{Place, Term, Verb, Want},
    text::{
        lexicon::{Concept, concept},
        shape::value,
    },
};

const MOST_USABLE: usize = 32;
const MOST_UNUSABLE: usize = 6;
/// On a page with more fields, only those that a word leads to are looked at.
const MOST_FIELDS: usize = 120;
/// Around each term, at most this many of its hits are searched for neighbours.
const MOST_ANCHORS: usize = 4;
/// A neighbourhood has at most this many texts.
const NEIGHBOURHOOD: u32 = 30;

/// What each source of a first impression is worth.
mod worth {
    pub const SOURCES: [f32; 4] = [1.0, 0.95, 0.7, 0.55];
    pub const BY_NATURE: f32 = 0.7;
    pub const LABELLED: f32 = 0.9;
    pub const CONTEXT: f32 = 0.7;
    pub const KIND: f32 = 0.35;
    pub const PLACE: f32 = 0.25;
    pub const POSITION: f32 = 0.5;
    pub const COVERED: f32 = 0.15;
    pub const NEAR_TITLE: f32 = 0.15;
    pub const BREVITY: f32 = 0.2;
}

/// For each element, how well it has each term.
#[derive(Default)]
struct Pool(FxHashMap<NodeId, SmallVec<f32, 8>>);

impl Pool {
    fn add(&mut self, id: NodeId) {
        self.0.entry(id).or_default();
    }

    fn credit(&mut self, id: NodeId, term: usize, worth: f32) {
        let credits = self.0.entry(id).or_default();
        credits.resize(credits.len().max(term + 1), 0.0);
        credits[term] = credits[term].max(worth);
    }
}

/// The candidates: the usable ones first, each part by its first impression.
pub fn candidates(matcher: &Matcher) -> Vec<NodeId> {
    Retrieval(matcher).run()
}

/// Fills a list with the scope's other usable controls and titles, the likeliest kinds first.
pub fn pad(matcher: &Matcher, list: &mut Vec<NodeId>, most: usize) {
    let (page, index) = (matcher.page, matcher.index);
    let controls =
        page.descendants(matcher.ask.scope).filter(|&node| page.is_control(node) && page.tag(node) != Tag::Option);
    let others =
        index.fields.iter().chain(&index.buttons).copied().chain(controls).chain(page.titles().iter().copied());
    for id in others.filter(|&id| matcher.is_allowed(id) && matcher.is_usable(id)) {
        if list.len() >= most {
            return;
        }
        if !list.contains(&id) {
            list.push(id);
        }
    }
}

struct Retrieval<'a>(&'a Matcher<'a>);

impl<'a> std::ops::Deref for Retrieval<'a> {
    type Target = Matcher<'a>;

    fn deref(&self) -> &Matcher<'a> {
        self.0
    }
}

impl Retrieval<'_> {
    /// Whether plain text can be what is meant.
    fn may_be_read(&self) -> bool {
        let is_control = |want: Want| kind::fit(want, Kind::Text, Looks::default()) < 0.2 && !want.is_container();
        !self.query.want().is_some_and(is_control) && self.query.verb != Some(Verb::Fill)
    }

    /// The elements that a text or an attribute speaks for, and the parts of the wanted kind that hold it.
    fn owners(&self, node: NodeId, add: &mut impl FnMut(NodeId)) {
        let page = self.page;
        if let Some(want) = self.query.want().filter(|want| want.is_container()) {
            let parts = page.lineage(node).map(|outer| page.as_row(outer).map_or(outer, |row| row.element()));
            parts
                .filter(|&outer| page.is_element(outer) && kind::is_part(want, page, outer))
                .take(2)
                .for_each(&mut *add);
        }
        page.header_around(node).filter(|_| self.query.want() == Some(Want::Column)).into_iter().for_each(&mut *add);
        owners(self, node, add);
    }

    fn run(&self) -> Vec<NodeId> {
        let mut pool = Pool::default();
        for (at, term) in self.query.wanted() {
            for &(hit, quality) in &term.hits {
                let brevity = 1.0 - worth::BREVITY + worth::BREVITY / f32::from(hit.length.max(1)).sqrt();
                let worth = quality * worth::SOURCES[hit.source as usize] * brevity;
                self.owners(hit.node, &mut |id| pool.credit(id, at, worth));
                self.labelled(hit, &mut |id| pool.credit(id, at, worth * worth::LABELLED));
            }
            for &concept in &term.concepts {
                self.by_nature(concept, &mut |id| pool.credit(id, at, worth::BY_NATURE));
            }
            self.neighbours(term, &mut |id| pool.add(id));
        }
        self.fields(&mut pool);
        // A popup holds few things, and is what a test has just opened.
        let popups = self.query.places.iter().filter_map(|place| match place {
            Place::In(region) => Some(*region & (Widget::DIALOG | Widget::MENU)),
            _ => None,
        });
        for popup in self.page.widgets_in(self.ask.scope, popups.collect()) {
            self.things_in(popup, MOST_USABLE, &mut |id| pool.add(id));
        }
        if self.may_be_read() {
            self.credit_in_full(self.page.with_tag(Tag::H1).iter().copied().take(MOST_ANCHORS), &mut pool);
        }
        self.by_kind(&mut |id| pool.add(id));
        self.join_pieces(&mut pool);
        // Of a shop's hundred prices, the page's own is by its title.
        let title =
            (self.may_be_read() && pool.0.len() > MOST_USABLE).then(|| self.catalog.subject(self.page).title).flatten();
        let near_title = |id: NodeId| {
            let texts = title
                .filter(|_| !self.page.is_control(id))
                .map(|title| self.index.words_in(id.min(title)..id.max(title)));
            texts.map_or(0.0, |texts| worth::NEAR_TITLE / (1.0 + texts as f32 / NEIGHBOURHOOD as f32))
        };
        let allowed = pool.0.iter().filter(|&(&id, _)| self.is_allowed(id) && self.is_in_state(id));
        let mut ranked: Vec<(f32, NodeId)> =
            allowed.map(|(&id, credits)| (self.impression(id, credits) + near_title(id), id)).collect();
        ranked.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let with = |is_usable| ranked.iter().map(|&(_, id)| id).filter(move |&id| self.is_usable(id) == is_usable);
        with(true).take(MOST_USABLE).chain(with(false).take(MOST_UNUSABLE)).collect()
    }

    /// Puts "$200" in place of its "$" and its "200".
    fn join_pieces(&self, pool: &mut Pool) {
        let page = self.page;
        let whole = |id: NodeId| {
            let may_be_piece = self.index.words_in(page.subtree(id)) <= 1 && !page.is_control(id) && !page.is_cell(id);
            may_be_piece.then(|| page.ancestors(id).take(2).find(|&outer| page.is_pieced_value(outer)))?
        };
        let pieces: Vec<(NodeId, NodeId)> = pool.0.keys().filter_map(|&id| Some((id, whole(id)?))).collect();
        for (piece, whole) in pieces {
            pool.add(whole);
            for (term, worth) in pool.0.remove(&piece).into_iter().flatten().enumerate() {
                pool.credit(whole, term, worth);
            }
        }
    }

    fn impression(&self, id: NodeId, credits: &[f32]) -> f32 {
        let (mut sum, mut weights, mut nears) = (0.0, 0.0, SmallVec::<_, 4>::new());
        for (at, term) in self.query.wanted() {
            let own = credits.get(at).copied().unwrap_or(0.0);
            let near = (own < worth::CONTEXT).then(|| self.roughly_near(at, id)).flatten();
            let around = near
                .as_ref()
                .map_or(0.0, |near| near.strength() * if term.segment == 0 { worth::CONTEXT } else { 1.0 });
            sum += term.weight * own.max(around);
            weights += term.weight;
            nears.extend(near.map(|near| (at, near)));
        }
        let kind = Kind::of(self.page, id);
        let icon = self.index.words_in(self.page.subtree(id)) == 0;
        let looks = Looks { icon, in_header: self.page.header_around(id).is_some(), ..Looks::default() };
        let kind_fit = self
            .query
            .want()
            .map_or(if kind.is_read() { 0.4 } else { 0.6 }, |want| kind::fit(want, kind, looks).sqrt());
        let position = self.query.ordinal.map_or(0.0, |_| {
            let count = self.counter.count(self, id, nears.iter().map(|(at, near)| (*at, near)));
            let size =
                count.row.and_then(|row| self.page.as_row(row)).map_or(0.0, |row| row.count().min(10) as f32 / 50.0);
            f32::from(count.holds()) * 0.6 + f32::from(count.by_words.or(count.in_list) == Some(true)) * 0.4 + size
        });
        sum / f32::max(weights, 1.0)
            + worth::KIND * kind_fit
            + worth::PLACE * self.places_fit(id).unwrap_or(0.0)
            + worth::POSITION * position
            - worth::COVERED * f32::from(self.page.is(id, Flags::COVERED))
    }

    /// The values and fields that a text is the label or the column header of.
    fn labelled(&self, hit: Hit, add: &mut impl FnMut(NodeId)) {
        let page = self.page;
        if hit.source != Source::Text || hit.length > 8 || page.is(hit.node, Flags::UNRENDERED) {
            return;
        }
        let fields = &self.index.fields;
        let at = fields.partition_point(|&field| field < hit.node);
        let around = fields[at.saturating_sub(1)..]
            .iter()
            .take(2)
            .filter(|&&field| self.index.words_in(field.min(hit.node)..field.max(hit.node)) <= 2);
        around.copied().for_each(&mut *add);
        let marks = page.chart_marks().iter().filter(|&&(_, label)| page.contains(label, hit.node));
        marks.for_each(|&(mark, _)| add(mark));
        // A custom select is a plain element after its label.
        let after = (hit.node..page.node_count() as NodeId).take(12).find(|&node| page.is_control(node));
        after.filter(|&next| self.profile(next).looks.opens).into_iter().for_each(&mut *add);
        if let Some(header) = page.header_around(hit.node) {
            page.column(header).iter().for_each(|&cell| self.things_in(cell, 2, add));
        } else if self.may_be_read() {
            let next = (hit.node + 1..page.node_count() as NodeId).take(12).find(|&node| page.is_words(node));
            let previous = (0..hit.node).rev().take(12).find(|&node| page.is_words(node));
            let is_value = |&words: &NodeId| {
                page.parent(words)
                    .into_iter()
                    .chain([words])
                    .any(|value| page.value_label(value).is_some_and(|label| page.contains(label, hit.node)))
            };
            next.into_iter().chain(previous).filter(is_value).for_each(|words| self.owners(words, add));
        }
    }

    /// The first few controls in an element, and its first few texts if text can be meant.
    fn things_in(&self, outer: NodeId, most: usize, add: &mut impl FnMut(NodeId)) {
        let page = self.page;
        let shown = || page.subtree(outer).take(400).filter(|&node| !page.is(node, Flags::UNRENDERED));
        let wants_image = matches!(self.query.want(), Some(Want::Image | Want::Icon));
        let is_thing = |&node: &NodeId| {
            page.is_control(node) && page.tag(node) != Tag::Option || (wants_image && page.tag(node) == Tag::Img)
        };
        shown().filter(is_thing).take(most).for_each(&mut *add);
        if self.may_be_read() {
            shown().filter(|&node| page.is_words(node)).take(most).for_each(|words| self.owners(words, add));
        }
    }

    /// What stands around a term, for descriptions that say where an element is better than what it says.
    fn neighbours(&self, term: &Term, add: &mut impl FnMut(NodeId)) {
        let page = self.page;
        if term.segment == 0 && self.query.required(0).count() < 2 && self.query.want().is_none() {
            return;
        }
        let shown =
            term.hits.iter().filter(|(hit, _)| hit.source <= Source::Said && !page.is(hit.node, Flags::UNRENDERED));
        let mut hits: Vec<&(Hit, f32)> = shown.collect();
        if term.segment == 0 && hits.len() > MOST_ANCHORS {
            return;
        }
        hits.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.length.cmp(&other.0.length)));
        for (hit, _) in hits.into_iter().take(MOST_ANCHORS) {
            let small = page
                .ancestors(hit.node)
                .take(8)
                .take_while(|&outer| self.index.words_in(page.subtree(outer)) <= NEIGHBOURHOOD);
            let row = page.row(hit.node).into_iter().flat_map(|row| row.parts.iter().copied());
            small.last().into_iter().chain(row).for_each(|outer| self.things_in(outer, 16, add));
            let next = (hit.node..page.node_count() as NodeId)
                .take(60)
                .filter(|&node| page.is_control(node) || (self.may_be_read() && page.is_words(node)));
            next.take(4).for_each(|node| self.owners(node, add));
        }
    }

    /// The elements that can be a concept without saying so.
    fn by_nature(&self, concept: Concept, add: &mut impl FnMut(NodeId)) {
        let page = self.page;
        let links = || page.with_tag(Tag::A).iter().copied().filter(|&link| page.is_visible(link));
        if !self.query.want().is_some_and(Want::is_field) {
            let groups = self
                .catalog
                .groups(page)
                .all
                .iter()
                .filter(|group| concept == concept!("submit") || group.purposes.contains(&concept));
            let whole = self.query.want() == Some(Want::Form);
            groups.filter_map(|group| if whole { Some(group.node) } else { group.submit }).for_each(&mut *add);
            if value::is_shaped(concept) && self.may_be_read() {
                let has_shape = |&words: &NodeId| {
                    value::patterns(page.raw_text(words).trim()).iter().any(|shape| shape.0 == concept)
                };
                page.words_in(self.ask.scope).filter(has_shape).for_each(|words| self.owners(words, add));
            }
            let named: Widget =
                widget_names().into_iter().filter(|(_, name)| *name == concept).map(|(widget, _)| widget).collect();
            for widget in page.widgets_in(self.ask.scope, named - Widget::MENU) {
                add(widget);
                self.things_in(widget, 4, add);
            }
        }
        if [concept!("title"), concept!("name"), concept!("job-title"), concept!("main")].contains(&concept) {
            page.titles().iter().for_each(|&heading| self.things_in(heading, 1, add));
        } else if [concept!("logo"), concept!("home")].contains(&concept) {
            links()
                .take(12)
                .filter(|&link| page.subtree(link).any(|node| matches!(page.tag(node), Tag::Img | Tag::Svg)))
                .for_each(add);
        } else if [concept!("next"), concept!("previous"), concept!("first"), concept!("last")].contains(&concept) {
            let is_short = |&link: &NodeId| {
                page.words_in(link).next().is_some_and(|words| {
                    let text = page.raw_text(words).trim();
                    text.len() <= 6 && !text.contains(char::is_alphabetic)
                })
            };
            links()
                .filter(is_short)
                .take(MOST_FIELDS)
                .filter(|&link| self.profile(link).implied.iter().any(|(implied, _)| *implied == concept))
                .for_each(add);
        } else if concept == concept!("spinner") {
            page.descendants(self.ask.scope).filter(|&node| page.is(node, Flags::ANIMATED)).for_each(add);
        }
    }

    fn fields(&self, pool: &mut Pool) {
        let fields = self.page.within(self.ask.scope, &self.index.fields);
        let may_be_field = |want: Want| {
            [Kind::Field, Kind::Dropdown, Kind::Checkbox, Kind::Radio]
                .iter()
                .any(|&kind| kind::fit(want, kind, Looks::default()) > 0.4)
        };
        if !self.query.want().is_none_or(may_be_field) {
            return;
        }
        self.credit_in_full(fields.iter().copied().filter(|&field| self.is_usable(field)).take(MOST_FIELDS), pool);
    }

    /// For elements that may be meant by what they are, which no word on the page leads to.
    fn credit_in_full(&self, ids: impl Iterator<Item = NodeId>, pool: &mut Pool) {
        for id in ids {
            for (at, term) in self.query.wanted() {
                pool.credit(id, at, own_support(term, self.profile(id)).own);
            }
        }
    }

    /// What a description can mean through its kind or its ordinal alone.
    fn by_kind(&self, add: &mut impl FnMut(NodeId)) {
        let (page, want) = (self.page, self.query.want());
        let shown = page.descendants(self.ask.scope).filter(|&node| page.is_element(node) && self.is_usable(node));
        if let Some(want) = want.filter(|&want| self.query.required(0).next().is_none() && want != Want::Item) {
            let fits = |&node: &NodeId| match want.is_container() {
                true => kind::is_part(want, page, node),
                false => {
                    (page.is_control(node)
                        || page.is_heading(node)
                        || page.is_cell(node)
                        || matches!(page.tag(node), Tag::Img | Tag::P)
                        || want == Want::Mark)
                        && kind::fit(
                            want,
                            Kind::of(page, node),
                            Looks {
                                icon: true,
                                in_menu: page.widgets_around(node).contains(Widget::MENU),
                                in_header: page.header_around(node) == Some(node),
                                ..Looks::default()
                            },
                        ) > 0.6
                }
            };
            shown.clone().filter(fits).for_each(&mut *add);
        } else if matches!(want, Some(Want::Button | Want::Icon | Want::Toggle)) {
            page.within(self.ask.scope, &self.index.buttons)
                .iter()
                .copied()
                .filter(|&button| page.is_visible(button))
                .take(MOST_USABLE)
                .for_each(&mut *add);
        } else if want == Some(Want::Heading) {
            page.titles().iter().copied().take(MOST_USABLE).for_each(&mut *add);
        }
        let Some(ordinal) = self.query.ordinal else { return };
        let rows =
            page.rows().iter().filter(|row| ordinal::is_at(ordinal.position, row.index as usize, row.count() as usize));
        for part in rows
            .flat_map(|row| &row.parts)
            .copied()
            .filter(|&part| page.is_visible(part) && page.contains(self.ask.scope, part))
        {
            self.things_in(part, if ordinal.segment == 0 { 2 } else { 12 }, add);
        }
    }
}
