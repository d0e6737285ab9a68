//! What a control evidently is, whatever it says: the field before a password is the username, and the button of
//! a search form searches.

use rustc_hash::FxHashMap;

use super::{
    Catalog,
    kind::Kind,
    profile::{Origin, Profile, Said},
    values,
};
use crate::{
    page::{
        Attr, Flags, InputType, NodeId, Page, Role, Tag, Widget,
        index::{self, Index},
        url,
        widgets::submits,
    },
    text::{
        lexicon::{Concept, concept},
        phrase::Phrase,
        shape::value::patterns,
        words::Style,
    },
};

/// Fields and buttons that work together, with or without a `form` element.
pub struct Group {
    pub node: NodeId,
    /// Those that take typed text.
    texts: Vec<NodeId>,
    pub submit: Option<NodeId>,
    pub purposes: Vec<Concept>,
}

/// By member.
#[derive(Default)]
pub struct Groups {
    pub all: Vec<Group>,
    of: FxHashMap<NodeId, usize>,
}

/// A form with more nodes than this may wrap a whole page.
const LARGEST_PLAIN_FORM: usize = 400;

impl Groups {
    pub fn new(page: &Page, index: &Index) -> Self {
        let mut groups = Self::default();
        let mut by_node = FxHashMap::default();
        for &field in &index.fields {
            let Some(node) = group_node(page, index, field) else { continue };
            let at = *by_node.entry(node).or_insert_with(|| {
                groups.all.push(Group { node, texts: Vec::new(), submit: None, purposes: Vec::new() });
                groups.all.len() - 1
            });
            groups.of.insert(field, at);
            if page.is_fillable(field) && page.is(field, Flags::UNRENDERED) == page.is(node, Flags::UNRENDERED) {
                groups.all[at].texts.push(field);
            }
        }
        for (at, group) in groups.all.iter_mut().enumerate() {
            group.submit = submit_of(page, index, group);
            group.purposes = purposes(page, group);
            groups.of.extend(group.submit.map(|submit| (submit, at)));
        }
        groups
    }

    pub fn of(&self, id: NodeId) -> Option<&Group> {
        self.of.get(&id).map(|&at| &self.all[at])
    }
}

fn group_node(page: &Page, index: &Index, field: NodeId) -> Option<NodeId> {
    let is_page_wide = |&form: &NodeId| {
        page.subtree(form).len() > LARGEST_PLAIN_FORM
            && index.words_in(page.subtree(form)) * 10 > index.words_in(page.subtree(0)) * 8
            && page.within(form, page.with_tag(Tag::A)).len() > 20
    };
    let has_button = |&outer: &NodeId| page.within(outer, &index.buttons).iter().any(|&button| button > field);
    let near = |&outer: &NodeId| page.subtree(outer).len() < LARGEST_PLAIN_FORM;
    page.form(field).filter(|form| !is_page_wide(form)).or_else(|| {
        page.ancestors(field).take_while(near).find(has_button).or(page.ancestors(field).take_while(near).last())
    })
}

/// The control that sends a group: the first real submit button after its fields, or else the likeliest.
fn submit_of(page: &Page, index: &Index, group: &Group) -> Option<NodeId> {
    let last_field = group.texts.last().copied().unwrap_or(group.node);
    let backs_out = |id| {
        let name = Phrase::new(&page.name(id), Style::Prose);
        let ways_out = [
            concept!("cancel"),
            concept!("reset"),
            concept!("close"),
            concept!("previous"),
            concept!("show"),
            concept!("hide"),
            concept!("delete"),
        ];
        page.input_type(id) == InputType::Reset
            || page.attr_is(id, Attr::Type, "reset")
            || (name.0.iter().any(|token| token.senses.any_of(&ways_out)))
    };
    let buttons = page.within(group.node, &index.buttons).iter().copied().take(40);
    let shown = |&id: &NodeId| page.is(id, Flags::UNRENDERED) == page.is(group.node, Flags::UNRENDERED);
    let button =
        buttons.filter(shown).filter(|&id| !backs_out(id)).min_by_key(|&id| (!submits(page, id), id < last_field));
    let acts = |&id: &NodeId| {
        page.is_control(id)
            && !page.is_field(id)
            && !url::leads_somewhere(page.attr(id, Attr::Href).unwrap_or_default())
    };
    button.or_else(|| (last_field..page.subtree(group.node).end).take(100).filter(shown).find(acts))
}

fn purposes(page: &Page, group: &Group) -> Vec<Concept> {
    let code = |id| {
        page.attrs(id)
            .filter(move |&(kind, _)| index::source(page, id, kind).is_some())
            .map(|(kind, value)| Phrase::new(index::telling_part(kind, value), Style::Code))
    };
    let heading =
        page.descendants(group.node).take(60).find(|&node| page.is_heading(node)).or_else(|| page.heading(group.node));
    let said = |id: Option<NodeId>| Phrase::new(&id.map(|id| page.caption(id)).unwrap_or_default(), Style::Prose);
    let mut cues: Vec<(Phrase, u32)> = vec![(said(group.submit), 4), (said(heading), 2)];
    cues.extend(code(group.node).map(|phrase| (phrase, 2)));
    let lone_field = group.texts.first().filter(|_| group.texts.len() == 1).copied();
    cues.extend(
        group
            .submit
            .into_iter()
            .chain(lone_field)
            .chain(page.parent(group.node))
            .flat_map(code)
            .map(|phrase| (phrase, 1)),
    );
    cues.push((said(lone_field), 1));
    let cue = |concept| cues.iter().filter(|(phrase, _)| phrase.has(concept)).map(|(_, weight)| weight).sum::<u32>();
    let count = |wanted| group.texts.iter().filter(|&&id| page.input_type(id) == wanted).count();
    let (fields, passwords) = (group.texts.len(), count(InputType::Password));
    let has_textarea = group.texts.iter().any(|&id| page.tag(id) == Tag::Textarea);
    let is_search =
        page.lineage(group.node).take(3).any(|node| page.role(node) == Role::Search) || count(InputType::Search) > 0;
    let (sign_in, sign_up, forgot) = (cue(concept!("sign-in")), cue(concept!("sign-up")), cue(concept!("forgot")));
    let subscribe = cue(concept!("subscribe")) + cue(concept!("newsletter"));
    match passwords {
        0 if forgot > 0 && fields <= 3 && forgot >= cue(concept!("search")) => vec![concept!("forgot")],
        0 if !has_textarea && (is_search || cue(concept!("search")) > subscribe) => vec![concept!("search")],
        0 if has_textarea && cue(concept!("comment")) > 0 => vec![concept!("comment"), concept!("message")],
        0 if has_textarea => vec![concept!("contact"), concept!("message")],
        0 if fields <= 4 && subscribe > 0 => vec![concept!("subscribe"), concept!("newsletter"), concept!("sign-up")],
        0 if sign_in > sign_up && fields <= 2 => vec![concept!("sign-in")],
        0 if sign_up > 0 && fields <= 2 => vec![concept!("sign-up"), concept!("newsletter")],
        0 if sign_up > 0 => vec![concept!("sign-up")],
        0 => Vec::new(),
        _ if forgot > sign_in.max(sign_up) => vec![concept!("forgot")],
        1 if sign_in + 2 * u32::from(fields <= 2) > sign_up + 2 * u32::from(fields > 3) => vec![concept!("sign-in")],
        _ if passwords < fields => vec![concept!("sign-up")],
        _ => Vec::new(),
    }
}

pub fn implied(page: &Page, catalog: &Catalog, id: NodeId, profile: &Profile) -> Vec<(Concept, f32)> {
    let mut implied = Vec::new();
    if profile.kind.is_field() {
        field(page, catalog, id, profile, &mut implied);
    } else if profile.kind == Kind::Container {
        let group = catalog.groups(page).all.iter().find(|group| group.node == id);
        implied.extend(group.iter().flat_map(|group| &group.purposes).map(|&purpose| (purpose, 0.85)));
    } else {
        pressed(page, catalog, id, profile, &mut implied);
    }
    implied
}

fn field(page: &Page, catalog: &Catalog, id: NodeId, profile: &Profile, implied: &mut Vec<(Concept, f32)>) {
    let input = page.input_type(id);
    implied.extend(match input {
        InputType::Password => Some((concept!("password"), 0.9)),
        InputType::Email => Some((concept!("email"), 0.85)),
        InputType::Search => Some((concept!("search"), 0.85)),
        InputType::Tel => Some((concept!("phone"), 0.55)),
        InputType::Url => Some((concept!("website"), 0.7)),
        InputType::Date | InputType::DatetimeLocal => Some((concept!("date"), 0.8)),
        InputType::Time => Some((concept!("time"), 0.8)),
        InputType::File => Some((concept!("upload"), 0.9)),
        InputType::Number => Some((concept!("quantity"), 0.4)),
        _ if profile.kind == Kind::TextArea => Some((concept!("message"), 0.6)),
        _ if page.attr(id, Attr::Placeholder).is_some_and(|hint| hint.contains('@')) => Some((concept!("email"), 0.7)),
        _ => None,
    });
    if page.tag(id) == Tag::Select {
        implied.extend(values::of_options(page, id).map(|concept| (concept, 0.8)));
    }
    if page.code_box(id).is_some() {
        implied.extend([(concept!("digit"), 0.9), (concept!("one-time-code"), 0.8)]);
    }
    implied.extend((input == InputType::Color).then(|| (concept!("color"), 0.85)));
    if profile.kind == Kind::Checkbox {
        let is_in_header = page.header_around(id).is_some();
        implied.extend(is_in_header.then(|| (concept!("all"), 0.8)));
        implied.extend((is_in_header || page.row(id).is_some()).then(|| (concept!("select"), 0.7)));
        implied.extend([concept!("enable"), concept!("disable"), concept!("toggle")].map(|concept| (concept, 0.6)));
    }
    let Some(group) = catalog.groups(page).of(id) else { return };
    let is_for = |purpose| group.purposes.contains(&purpose);
    if profile.kind == Kind::Checkbox && is_for(concept!("sign-in")) && !profile.has(concept!("show")) {
        implied.push((concept!("remember-me"), 0.55));
    }
    let Ok(at) = group.texts.binary_search(&id) else { return };
    let neighbour = |at: Option<usize>| at.and_then(|at| group.texts.get(at)).map(|&other| page.input_type(other));
    let (before, after) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
    let (is_password, password) = (input == InputType::Password, Some(InputType::Password));
    if before == Some(input)
        && after != Some(input)
        && matches!(input, InputType::Password | InputType::Email)
        && !profile.has(concept!("current"))
    {
        implied.push((concept!("confirm"), if profile.has(concept!("new")) || !is_password { 0.45 } else { 0.7 }));
    }
    if !is_password && is_for(concept!("sign-in")) && (after == password || group.texts.len() == 1) {
        implied.push((concept!("username"), if at == 0 { 0.75 } else { 0.45 }));
    }
    if group.texts.len() == 1 && !is_password {
        implied.extend(is_for(concept!("search")).then(|| (concept!("search"), 0.8)));
        implied
            .extend((is_for(concept!("newsletter")) || is_for(concept!("forgot"))).then(|| (concept!("email"), 0.5)));
    }
}

fn pressed(page: &Page, catalog: &Catalog, id: NodeId, profile: &Profile, implied: &mut Vec<(Concept, f32)>) {
    let href = page.attr(id, Attr::Href).unwrap_or_default().trim();
    let group = catalog.groups(page).of(id).filter(|_| !url::leads_somewhere(href));
    if let Some(group) = group {
        implied.push((concept!("submit"), 0.85));
        implied.extend(group.purposes.iter().map(|&purpose| (purpose, 0.8)));
    }
    match href.split_once(':') {
        Some(("mailto", _)) => implied.push((concept!("email"), 0.9)),
        Some(("tel" | "callto", _)) => implied.push((concept!("phone"), 0.85)),
        _ => {}
    }
    implied.extend(page.attr_is(id, Attr::Type, "reset").then(|| (concept!("reset"), 0.9)));
    let is_summary = page.tag(id) == Tag::Summary;
    implied.extend((is_summary || page.attr_is(id, Attr::AriaExpanded, "false")).then(|| (concept!("expand"), 0.7)));
    implied.extend(profile.looks.opens.then(|| (concept!("menu"), 0.75)));
    let heads_column = profile.looks.in_header;
    implied.extend(heads_column.then(|| (concept!("sort"), 0.75)));
    implied.extend(page.attr_is(id, Attr::AriaExpanded, "true").then(|| (concept!("collapse"), 0.7)));
    implied.extend((profile.caption.eq_ignore_ascii_case("x")).then(|| (concept!("close"), 0.7)));
    implied.extend(patterns(&profile.caption).into_iter().map(|(concept, strength)| (concept, strength * 0.9)));
    let path = href.split_once("//").map_or(href, |(_, rest)| rest.find('/').map_or("/", |slash| &rest[slash..]));
    let is_home = path == "/"
        || path.starts_with("/index.")
        || path.starts_with("index.")
        || (path.len() <= 7 && path.matches('/').count() == 2);
    if is_home && catalog.index.words_in(0..id) < 40 && (profile.looks.has_image || profile.looks.icon) {
        implied.extend([(concept!("logo"), 0.8), (concept!("home"), 0.7)]);
    }
    if profile.looks.in_heading {
        implied.push((concept!("title"), 0.7));
    }
    pager(page, catalog, id, profile, implied);
}

/// Arrows and numbers in a row of page links.
fn pager(page: &Page, catalog: &Catalog, id: NodeId, profile: &Profile, implied: &mut Vec<(Concept, f32)>) {
    let caption = profile.caption.trim();
    let directions = [
        concept!("next"),
        concept!("previous"),
        concept!("first"),
        concept!("last"),
        concept!("oldest"),
        concept!("newest"),
    ];
    let number: Option<u32> = caption.trim_matches(['[', ']']).parse().ok();
    let is_arrow = !caption.is_empty() && caption.chars().all(|c| "<>«»‹›| ".contains(c));
    if number.is_none()
        && !is_arrow
        && !profile.phrases.iter().any(|Said { origin, phrase, .. }| {
            *origin != Origin::Link && phrase.0.iter().any(|token| token.senses.any_of(&directions))
        })
    {
        return;
    }
    let row = page
        .ancestors(id)
        .take(4)
        .take_while(|&outer| page.subtree(outer).len() < 300)
        .find(|&outer| catalog.index.words_in(page.subtree(outer)) >= 3);
    let texts: Vec<(NodeId, &str)> =
        row.iter().flat_map(|&row| page.words_in(row)).map(|words| (words, page.raw_text(words).trim())).collect();
    let numbers: Vec<(NodeId, u32)> = texts
        .iter()
        .filter_map(|&(words, text)| Some((words, text.trim_matches(['[', ']', '|', ',', ' ']).parse().ok()?)))
        .collect();
    let counts_up = numbers.windows(2).any(|pair| pair[0].1.checked_add(1) == Some(pair[1].1));
    let href = page.attr(id, Attr::Href).unwrap_or_default().to_ascii_lowercase();
    if !counts_up
        && !page.widgets_around(id).contains(Widget::PAGINATION)
        && !["page=", "/page/", "start=", "offset="].iter().any(|part| href.contains(part))
    {
        return;
    }
    implied.extend([(concept!("page"), 0.85), (concept!("pagination"), 0.85), (concept!("result"), 0.6)]);
    let is_forward = caption.contains(['>', '»', '›']);
    if is_arrow {
        // Of two arrows that point the same way, the outer one goes all the way.
        let same_way = |&&(words, text): &&(NodeId, &str)| {
            let is_step = Phrase::new(text, Style::Prose).has(directions[usize::from(!is_forward)])
                || text.contains(if is_forward { ['>', '›'] } else { ['<', '‹'] });
            is_step && !page.contains(id, words) && (words < id) == is_forward
        };
        let is_outer = texts.iter().find(same_way).is_some() || caption.contains('|');
        implied.push((directions[2 * usize::from(is_outer) + usize::from(is_forward == is_outer)], 0.95));
    }
    let is_current = |words: NodeId| {
        let marked = |node| {
            page.has_attr(node, Attr::AriaCurrent)
                || page
                    .classes(node)
                    .any(|class| ["active", "current", "selected"].iter().any(|state| class.contains(state)))
        };
        page.ancestors(words).take(3).any(marked) || !page.ancestors(words).take(3).any(|node| page.is_control(node))
    };
    let Some(number) = number else { return };
    if let Some(&(_, current)) = numbers.iter().find(|&&(words, _)| is_current(words)) {
        implied.extend((number.checked_sub(1) == Some(current)).then_some((directions[0], 0.55)));
        implied.extend((current.checked_sub(1) == Some(number)).then_some((directions[1], 0.55)));
    }
    implied.extend((number == 1).then_some((directions[2], 0.6)));
    implied.extend((numbers.iter().all(|&(_, other)| other <= number)).then_some((directions[3], 0.55)));
}

/// Whether a form can be for it.
pub fn is_purpose(concept: Concept) -> bool {
    [
        concept!("sign-in"),
        concept!("sign-up"),
        concept!("forgot"),
        concept!("search"),
        concept!("newsletter"),
        concept!("subscribe"),
        concept!("contact"),
        concept!("comment"),
    ]
    .contains(&concept)
}
