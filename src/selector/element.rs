//! A page's element, as the CSS engine sees it.

use selectors::{
    OpaqueElement,
    attr::{AttrSelectorOperation, AttrSelectorOperator, CaseSensitivity, NamespaceConstraint},
    bloom::BloomFilter,
    matching::{ElementSelectorFlags, MatchingContext},
};

use super::{
    budget::Budget,
    css::{Dialect, PseudoElement, State, Text},
};
use crate::page::{Attr, Flags, NodeId, Page, Tag, url};

#[derive(Debug, Clone, Copy)]
pub(super) struct Element<'a> {
    pub page: &'a Page,
    pub id: NodeId,
    pub budget: &'a Budget,
    pub sees_secrets: bool,
}

impl Element<'_> {
    fn step(&self, to: Option<NodeId>) -> Option<Self> {
        to.filter(|&id| self.page.is_element(id) && self.budget.spend(1)).map(|id| Self { id, ..*self })
    }

    fn is_writable(&self) -> bool {
        let Self { page, id, .. } = *self;
        (page.is(id, Flags::TYPED) && page.ancestors(id).any(|outer| page.is(outer, Flags::EDITOR)))
            || (page.is_fillable(id) && !page.has_attr(id, Attr::Readonly) && !page.is(id, Flags::DISABLED))
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.page.identity(self.id))
    }

    fn parent_element(&self) -> Option<Self> {
        self.step(self.page.dom_parent(self.id))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step(self.page.dom_elements_before(self.id).next())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.step(self.page.dom_elements_after(self.id).next())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.step(self.page.dom_children(self.id).find(|&child| self.page.is_element(child)))
    }

    fn is_html_element_in_html_document(&self) -> bool {
        !self.page.is(self.id, Flags::FOREIGN)
    }

    fn has_local_name(&self, name: &Text) -> bool {
        self.page.tag_name(self.id).eq_ignore_ascii_case(&name.0)
    }

    /// Without declared prefixes, the only namespace that a selector can name is the empty one.
    fn has_namespace(&self, _: &Text) -> bool {
        false
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.page.tag_name(self.id) == other.page.tag_name(other.id)
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Text>,
        name: &Text,
        test: &AttrSelectorOperation<&Text>,
    ) -> bool {
        let any_prefix = matches!(namespace, NamespaceConstraint::Any) && self.page.is(self.id, Flags::FOREIGN);
        let passes = |(found, value): (&str, &str)| {
            let found = if any_prefix { found.rsplit(':').next().unwrap_or(found) } else { found };
            found.eq_ignore_ascii_case(&name.0) && self.budget.spend(value.len() / 64) && test.eval_str(value)
        };
        if self.sees_secrets {
            return self.page.literal_attrs(self.id).any(passes);
        }
        let Self { page, id, .. } = *self;
        // A test for a part of a value would spell a token out, letter by letter.
        let is_whole = matches!(
            test,
            AttrSelectorOperation::Exists
                | AttrSelectorOperation::WithValue { operator: AttrSelectorOperator::Equal, .. }
        );
        let is_public = |value: &str| url::redact(value) == value.trim() && page.without_secrets(value) == value;
        let untyped = page.attrs(id).zip(page.raw_attrs(id)).filter(|((kind, _), _)| *kind != Attr::Typed);
        untyped
            .map(|(_, attribute)| attribute)
            .any(|attribute| passes(attribute) && (is_whole || is_public(attribute.1)))
    }

    fn match_non_ts_pseudo_class(&self, state: &State, _: &mut MatchingContext<Dialect>) -> bool {
        let Self { page, id, .. } = *self;
        let is_field = matches!(page.tag(id), Tag::Input | Tag::Select | Tag::Textarea);
        let can_disable = is_field || matches!(page.tag(id), Tag::Button | Tag::Fieldset | Tag::Option | Tag::Optgroup);
        match state {
            State::Checked => page.is(id, Flags::CHECKED | Flags::SELECTED),
            State::Disabled => page.is(id, Flags::DISABLED),
            State::Enabled => can_disable && !page.is(id, Flags::DISABLED),
            State::Required => is_field && page.has_attr(id, Attr::Required),
            State::Optional => (is_field && !page.has_attr(id, Attr::Required)) || page.tag(id) == Tag::Button,
            State::ReadOnly => !self.is_writable() && !page.is(id, Flags::FOREIGN),
            State::ReadWrite => self.is_writable(),
            State::Link => self.is_link(),
            State::Visited => false,
            State::Focus => page.is(id, Flags::FOCUSED),
            State::FocusWithin => page.subtree(id).any(|node| self.budget.spend(1) && page.is(node, Flags::FOCUSED)),
            State::Open => matches!(page.tag(id), Tag::Details | Tag::Dialog) && page.has_attr(id, Attr::Open),
            State::Modal => page.is(id, Flags::MODAL),
            State::Lang(wanted) => {
                page.lineage(id).find_map(|node| page.attr(node, Attr::Lang)).is_some_and(|language| {
                    let rest = language.to_ascii_lowercase();
                    rest.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
                })
            }
        }
    }

    fn is_link(&self) -> bool {
        matches!(self.page.tag(self.id), Tag::A | Tag::Area) && self.page.has_attr(self.id, Attr::Href)
    }

    fn has_id(&self, id: &Text, case: CaseSensitivity) -> bool {
        let typed = || self.page.literal_attrs(self.id).find(|&(name, _)| name == "id").map(|(_, value)| value);
        let found = if self.sees_secrets && self.page.is(self.id, Flags::TYPED) {
            typed()
        } else {
            self.page.attr(self.id, Attr::Id)
        };
        found.is_some_and(|found| case.eq(found.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, name: &Text, case: CaseSensitivity) -> bool {
        self.page.classes(self.id).any(|found| case.eq(found.as_bytes(), name.0.as_bytes()))
    }

    fn is_empty(&self) -> bool {
        self.page
            .dom_children(self.id)
            .all(|child| self.page.tag(child) == Tag::Text && self.page.raw_text(child).is_empty())
    }

    fn is_root(&self) -> bool {
        self.page.dom_parent(self.id).is_some_and(|parent| self.page.tag(parent) == Tag::Document)
    }

    // The rest serves stylesheets, not `querySelectorAll`.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn first_element_child_in_shadow_tree(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Dialect>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Text) -> bool {
        false
    }

    fn imported_part(&self, _: &Text) -> Option<Text> {
        None
    }

    fn is_part(&self, _: &Text) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
