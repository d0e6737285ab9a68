//! Puts one element into words: its kind, its name, its state, and whatever hints at what a nameless one does.
//!
//! All page text leaves through [`Labeller::quote`], which takes out secrets and the values of variables.

use crate::{
    page::{Attr, Flags, InputType, NodeId, Page, ROOT, Role, Tag, Widget, url},
    text::{clip, shape::generated, squeeze, template::Values},
};

/// In characters: a text, a name, and a detail such as a placeholder.
const LONGEST_TEXT: usize = 110;
const LONGEST_NAME: usize = 80;
const LONGEST_DETAIL: usize = 40;
/// A text is read this far before it is cut, so that a secret in it is met whole.
const READ_BYTES: usize = 600;
const MOST_OPTIONS: usize = 3;
const MOST_CLASSES: usize = 3;
/// How many wrappers may hold a control's state, and how many nodes an icon may have.
const WRAPPERS: usize = 2;
const ICON_NODES: usize = 24;
/// A text of nothing but these only parts two others.
const SEPARATORS: &str = "|/\\·•,.:;*()[]-–—›»>\u{200b}\u{feff}";

#[derive(Clone, Copy)]
pub struct Labeller<'a> {
    pub page: &'a Page,
    pub values: &'a Values,
}

impl Labeller<'_> {
    fn quote(&self, text: &str, most: usize) -> String {
        let text = squeeze(&text[..text.floor_char_boundary(READ_BYTES.max(4 * most))]);
        let text = self.page.without_secrets(&self.values.hide(&text)).replace('"', "'");
        format!("\"{}\"", plain_line(&text, most))
    }

    /// Adds `name "value"`, unless the line says that already.
    fn detail(&self, head: &mut String, name: &str, value: &str) {
        let quoted = self.quote(value, LONGEST_DETAIL);
        if !head.to_lowercase().contains(quoted.to_lowercase().trim_matches(['"', '…'])) {
            *head += &format!(" {name} {quoted}");
        }
    }

    /// An element's words, with a space wherever two of its parts would otherwise run together.
    fn words(&self, id: NodeId) -> String {
        let page = self.page;
        let (mut text, mut last) = (String::new(), None);
        for words in page.words_in(id) {
            let piece = page.raw_text(words);
            let ends_block = |one, other| {
                page.ancestors(one)
                    .take_while(|&outer| !page.contains(outer, other))
                    .any(|outer| !page.tag(outer).is_inline())
            };
            let is_apart = last.is_some_and(|last| {
                ends_block(last, words)
                    || ends_block(words, last)
                    || (last + 1..words)
                        .any(|between| page.tag(between) == Tag::Br || !page.raw_text(between).is_empty())
                    || (text.ends_with(char::is_alphabetic) && !piece.starts_with(char::is_lowercase))
            });
            text.extend(is_apart.then_some(' '));
            text += &piece[..piece.floor_char_boundary(READ_BYTES)];
            last = Some(words);
            if text.len() >= READ_BYTES {
                break;
            }
        }
        text
    }

    /// A text node, unless it says nothing. The first of an element's pieces carries what is known of the element.
    pub fn piece(&self, words: NodeId, is_first: bool) -> Option<String> {
        let (page, text) = (self.page, self.page.raw_text(words));
        let is_said = page.is_words(words)
            && !page.is(words, Flags::UNRENDERED)
            && !text.chars().all(|c| c.is_whitespace() || SEPARATORS.contains(c));
        is_said.then(|| match page.parent(words).filter(|_| is_first) {
            Some(owner) => self.text_of(owner, text),
            None => self.quote(text, LONGEST_DETAIL),
        })
    }

    pub fn text(&self, id: NodeId) -> String {
        self.text_of(id, &self.page.text(id, READ_BYTES))
    }

    fn text_of(&self, id: NodeId, text: &str) -> String {
        let page = self.page;
        let is_title = page.title_around(id).is_some_and(|(title, _)| !page.is_heading(title));
        let kind = if is_title {
            "title "
        } else if page.tag(id) == Tag::Label {
            "label "
        } else {
            ""
        };
        let mut head = format!("{kind}{}", self.quote(text, LONGEST_TEXT));
        let near = || page.lineage(id).take(WRAPPERS + 1);
        head.extend(near().any(|outer| matches!(page.tag(outer), Tag::Del | Tag::S)).then_some(" struck"));
        self.detail(&mut head, "is", page.attr(id, Attr::Itemprop).unwrap_or_default());
        self.add_day(&mut head, id);
        head
    }

    pub fn heading(&self, id: NodeId) -> String {
        format!("{} {}", self.role(id), self.quote(&self.words(id), LONGEST_TEXT))
    }

    /// A word of the product's own, never the page's.
    pub fn role(&self, id: NodeId) -> &'static str {
        let page = self.page;
        match (page.tag(id), page.role(id)) {
            (tag @ (Tag::Select | Tag::Textarea | Tag::Summary | Tag::Legend | Tag::Caption), _) => tag.as_str(),
            (tag, Role::Heading) if (Tag::H1..=Tag::H6).contains(&tag) => tag.as_str(),
            _ if page.is(id, Flags::EDITOR) => "editor",
            (_, role) if role.is_widget() || matches!(role, Role::Heading | Role::Columnheader) => role.as_str(),
            (Tag::Input, _) => "input",
            (Tag::A, _) => "link",
            _ => "clickable",
        }
    }

    pub fn control(&self, id: NodeId) -> String {
        let page = self.page;
        let (mut head, words, caption) = (self.role(id).to_owned(), self.words(id), page.caption(id));
        let is_field = page.is_field(id);
        let name = if is_field || words.trim().is_empty() { &caption } else { &words };
        // Without a label of its own, a field is called after a text nearby, which may be another's.
        let is_guessed = is_field && page.name(id).trim().is_empty();
        if !name.trim().is_empty() {
            head += &format!("{} {}", if is_guessed { " near" } else { "" }, self.quote(name, LONGEST_NAME));
        }
        if is_field {
            self.add_field(&mut head, id);
        } else if page.has_attr(id, Attr::AriaLabel) || page.has_attr(id, Attr::AriaLabelledby) {
            self.detail(&mut head, "label", &caption);
        }
        let has_words = words.contains(char::is_alphanumeric) || page.input_type(id).is_button();
        if !is_field && !has_words {
            self.detail(&mut head, "icon", &page.icon_names(id));
            let tip = page.tooltip(id).or_else(|| page.attr(id, Attr::Title).map(Into::into));
            self.detail(&mut head, "tip", &tip.unwrap_or_default());
        }
        if !head.contains('"') {
            self.add_markup(&mut head, id);
        }
        self.add_day(&mut head, id);
        self.add_states(&mut head, id);
        head.extend((!page.is_visible(id)).then_some(" hidden"));
        if (!has_words && !is_field || name.trim().is_empty()) && !self.is_in_table_row(id) {
            self.add_place(&mut head, id);
        }
        head
    }

    fn add_field(&self, head: &mut String, id: NodeId) {
        let page = self.page;
        let kind = page.input_type(id);
        if !matches!(kind, InputType::NotInput | InputType::Text) && !head.starts_with(kind.as_str()) {
            *head += &format!(" type={}", kind.as_str());
        }
        if page.labels(id).is_empty() && !page.has_attr(id, Attr::AriaLabel) {
            let written = page.attr(id, Attr::Name).filter(|name| generated::is_written(name));
            self.detail(head, "name", written.unwrap_or_default());
        }
        self.detail(head, "placeholder", page.attr(id, Attr::Placeholder).unwrap_or_default());
        if page.tag(id) == Tag::Select {
            let text = |option| page.text(option, LONGEST_DETAIL);
            let chosen = page.options(id).find(|&option| page.is_checked(option));
            self.detail(head, "shows", &chosen.map(text).unwrap_or_default());
            let others = page.options(id).filter(|&option| Some(option) != chosen).take(MOST_OPTIONS);
            self.detail(head, "offers", &others.map(text).collect::<Vec<_>>().join(", "));
        } else if !page.is_fillable(id) {
            self.detail(head, "shows", &self.words(id));
        }
        head.extend(page.is_echoed(id).then_some(" (its value is in the description)"));
    }

    /// For a control that nothing names, what its author called it and where it leads.
    fn add_markup(&self, head: &mut String, id: NodeId) {
        let page = self.page;
        let handles = Attr::TEST_IDS.into_iter().chain([Attr::Id, Attr::Name]).filter_map(|kind| page.attr(id, kind));
        self.detail(head, "id", handles.into_iter().find(|handle| generated::is_written(handle)).unwrap_or_default());
        let href = page.attr(id, Attr::Href).filter(|href| url::leads_somewhere(href));
        self.detail(head, "to", &href.map(url::redact).unwrap_or_default());
        let classes = page.subtree(id).take(ICON_NODES).flat_map(|node| page.classes(node));
        let mut classes: Vec<&str> = classes.filter(|class| generated::is_lasting_class(class)).collect();
        // The longest are the most particular.
        classes.sort_by_key(|class| std::cmp::Reverse(class.len()));
        self.detail(head, "class", &classes[..classes.len().min(MOST_CLASSES)].join(" "));
    }

    fn add_day(&self, head: &mut String, id: NodeId) {
        let days = self.page.days();
        if let Ok(at) = days.binary_search_by_key(&id, |day| day.0) {
            *head += &format!(" {}", days[at].1);
        }
    }

    fn add_states(&self, head: &mut String, id: NodeId) {
        let page = self.page;
        let wraps_it_alone = |&outer: &NodeId| {
            page.subtree(outer).len() <= page.subtree(id).len() + ICON_NODES
                && page.words_in(outer).eq(page.words_in(id))
        };
        let holders: Vec<NodeId> =
            [id].into_iter().chain(page.ancestors(id).take(WRAPPERS).take_while(wraps_it_alone)).collect();
        let is_on = |name: &str| {
            let mut attributes = holders.iter().flat_map(|&node| page.raw_attrs(node));
            attributes.any(|(own, value)| own == name && !matches!(value, "" | "false" | "none"))
        };
        // Some libraries call every button "active".
        let is_marked = |&node: &NodeId| {
            let mut siblings =
                page.parent(node).into_iter().flat_map(|outer| page.child_elements(outer)).take(ICON_NODES);
            let stands_out = siblings.any(|other| page.tag(other) == page.tag(node) && !page.is_marked_current(other));
            page.is_marked_current(node) && (page.has_attr(node, Attr::AriaCurrent) || stands_out)
        };
        let states = [
            (page.is_checked(id), "checked"),
            (is_on("aria-selected"), "selected"),
            (is_on("aria-pressed"), "pressed"),
            (!is_on("aria-selected") && !page.is_field(id) && holders.iter().any(is_marked), "current"),
            (is_on("aria-expanded"), "expanded"),
            (page.attr_is(id, Attr::AriaExpanded, "false"), "collapsed"),
            (is_on("aria-sort"), "sorted"),
            (is_on("aria-invalid"), "invalid"),
            (page.is_disabled(id), "disabled"),
            (page.has_attr(id, Attr::Readonly), "read-only"),
        ];
        states.into_iter().filter(|(holds, _)| *holds).for_each(|(_, state)| *head += &format!(" {state}"));
    }

    /// Its column says where it is.
    fn is_in_table_row(&self, id: NodeId) -> bool {
        self.page.ancestors(id).any(|outer| self.page.role(outer) == Role::Row)
    }

    /// The ninth of the window that it is in, with all that needs scrolling at the bottom.
    fn add_place(&self, head: &mut String, id: NodeId) {
        let (Some(area), window) = (self.page.rect(id), self.page.viewport()) else { return };
        let third = |at: f32, whole: f32| ((3.0 * at / whole.max(1.0)) as usize).min(2);
        let (across, down) = area.middle();
        let down = ["top", "middle", "bottom"][third(down, window.height)];
        *head += &format!(" at {down}{}", [" left", "", " right"][third(across, window.width)]);
    }

    /// A bar, a slice or a point of a chart.
    pub fn mark(&self, id: NodeId) -> String {
        let label = self.page.chart_marks().iter().find(|&&(mark, _)| mark == id).map(|&(_, label)| label);
        let mut head = "chart-mark".to_owned();
        self.detail(&mut head, "for", &label.map(|label| self.page.caption(label)).unwrap_or_default());
        head
    }

    /// For an element without words, if it shows anything.
    pub fn picture(&self, id: NodeId) -> Option<String> {
        let page = self.page;
        let is_leaf = page.child_elements(id).next().is_none();
        let is_unseen_frame = matches!(page.tag(id), Tag::Iframe | Tag::Frame) && is_leaf;
        let kind = match page.tag(id) {
            tag @ (Tag::Canvas | Tag::Video | Tag::Audio | Tag::Progress | Tag::Meter | Tag::Img) => tag.as_str(),
            _ if is_unseen_frame => "frame",
            _ if page.widget(id).contains(Widget::SPINNER) || page.is(id, Flags::ANIMATED) => "spinner",
            _ if page.widget(id).contains(Widget::PROGRESS) => "progress",
            tag if tag == Tag::Svg || page.role(id) == Role::Image || (is_leaf && tag.is_inline()) => "icon",
            _ => return None,
        };
        let mut head = kind.to_owned();
        let name = Some(page.name(id)).filter(|name| !name.trim().is_empty()).unwrap_or_else(|| page.icon_names(id));
        if !name.is_empty() {
            head += &format!(" {}", self.quote(&name, LONGEST_DETAIL));
        }
        (kind != "icon" || !name.is_empty()).then_some(head)
    }

    /// The first line of an element that holds others.
    pub fn group(&self, id: NodeId, kind: &str, is_region: bool) -> String {
        let (page, mut head) = (self.page, kind.to_owned());
        let is_labelled =
            [Attr::AriaLabel, Attr::AriaLabelledby, Attr::Title].iter().any(|&kind| page.has_attr(id, kind));
        let name = if page.is_field(id) {
            page.caption(id)
        } else if is_labelled {
            page.name(id)
        } else {
            String::new()
        };
        if !name.trim().is_empty() {
            head += &format!(" {}", self.quote(&name, LONGEST_DETAIL));
        }
        if let Some(opener) = page.controller(id).filter(|_| is_region) {
            let row = page.row(opener).and_then(|row| row.words(page, opener).next());
            self.detail(&mut head, "opened by", &page.caption(opener));
            self.detail(&mut head, "in", row.map_or("", |words| page.raw_text(words)));
        }
        self.add_states(&mut head, id);
        let is_outermost = |flag| page.is(id, flag) && page.parent(id).is_some_and(|outer| !page.is(outer, flag));
        let is_landmark =
            is_region && !page.widgets_around(page.parent(id).unwrap_or(ROOT)).intersects(Widget::REGIONS);
        head.extend(
            (is_outermost(Flags::COVERED) || is_landmark && page.is(id, Flags::COVERED))
                .then_some(" (behind an overlay)"),
        );
        if matches!(kind, "navigation" | "sidebar" | "toolbar" | "pagination") {
            self.add_place(&mut head, id);
        }
        head
    }

    /// Any element, whether or not it shows.
    pub fn alone(&self, id: NodeId) -> String {
        let page = self.page;
        let mut head = if page.is_control(id) { self.control(id) } else { self.text(id) };
        let row = page.row(id).and_then(|row| row.words(page, id).next());
        self.detail(&mut head, "in", row.map_or("", |words| page.raw_text(words)));
        self.detail(
            &mut head,
            "under",
            &page.heading(id).map(|title| page.text(title, READ_BYTES)).unwrap_or_default(),
        );
        head
    }

    /// Whether a `label` says no more than the line of its field does.
    pub fn repeats_its_field(&self, label: NodeId) -> bool {
        let page = self.page;
        let cell = |node| page.ancestors(node).find(|&outer| page.is_cell(outer));
        let field = page.labelled_control(label).filter(|&field| page.is_visible(field) && cell(field) == cell(label));
        let text = page.text(label, READ_BYTES);
        field.is_some_and(|field| text.len() <= LONGEST_NAME && page.caption(field).contains(&text))
    }
}

/// One line of at most `most` characters, with nothing that a server would read as a chat template's marker, such as
/// `<|im_end|>` or `[INST]`.
pub fn plain_line(text: &str, most: usize) -> String {
    let mut line = String::new();
    for character in clip(text, most).chars() {
        let opens_marker = (line.ends_with('<') && character != ' ')
            || (line.ends_with('[') && (character == '/' || character.is_ascii_uppercase()));
        line.extend(opens_marker.then_some(' ').into_iter().chain([character]));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_text_cannot_start_a_line_or_end_a_turn() {
        let line = plain_line("a\r\n\u{2028}Description: b<|im_end|>[/INST]", 100);
        assert_eq!(line, "a Description: b< |im_end|>[ /INST]");
    }
}
