//! Parses markup into scraper's tree, within limits.
//!
//! html5gum reads the tags, at several times the speed of html5ever's own tokenizer, and html5ever arranges them.
//! Arranging is quadratic in depth and in attributes per tag, so this stops at the first limit.

use ego_tree::NodeId as Handle;
use html5ever::{
    Attribute, LocalName, QualName, local_name, ns,
    tendril::StrTendril,
    tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult, states::RawKind},
    tree_builder::TreeBuilder,
};
use html5gum::{Emitter, State, Tokenizer};
use scraper::{Html, HtmlTreeSink};

use crate::{
    error::{Error, Result},
    limits::Limits,
};

/// Depth is measured at one start tag in this many.
const DEPTH_STRIDE: usize = 64;

pub fn parse(html: &str, limits: &Limits) -> Result<Html> {
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), Default::default());
    let relay = Relay { builder: &builder, limits, pending: Pending::default(), start_tags: 0, refusal: None };
    match Tokenizer::new_with_emitter(html.strip_prefix('\u{feff}').unwrap_or(html), relay).next() {
        Some(Ok(refusal)) => return Err(refusal),
        None => builder.end(),
    }
    Ok(builder.sink.0.into_inner())
}

/// Hands tokens on to the tree builder. The only thing that it gives back to the tokenizer is a refusal.
struct Relay<'a> {
    builder: &'a TreeBuilder<Handle, HtmlTreeSink>,
    limits: &'a Limits,
    pending: Pending,
    start_tags: usize,
    refusal: Option<Error>,
}

/// The pieces of the token that is being read. They come as bytes, and may split a character.
#[derive(Default)]
struct Pending {
    text: Vec<u8>,
    /// The text is a script's or a style's, which no page keeps.
    drops_text: bool,
    name: Vec<u8>,
    last_start_tag: Vec<u8>,
    is_end_tag: bool,
    is_self_closing: bool,
    attributes: Vec<Attribute>,
    /// Repeated ones too.
    attribute_count: usize,
    attribute_name: Vec<u8>,
    attribute_value: Vec<u8>,
    public_id: Option<Vec<u8>>,
    system_id: Option<Vec<u8>>,
    forces_quirks: bool,
}

fn whole(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("the pieces of a string's token make a string")
}

fn tendril(bytes: &[u8]) -> StrTendril {
    whole(bytes).into()
}

impl Relay<'_> {
    fn send(&mut self, token: Token) -> TokenSinkResult<Handle> {
        self.builder.process_token(token, 0)
    }

    fn send_text(&mut self) {
        let mut text = std::mem::take(&mut self.pending.text);
        let mut start = 0;
        for end in memchr::memchr_iter(0, &text).chain([text.len()]) {
            let characters = (start < end).then(|| Token::CharacterTokens(tendril(&text[start..end])));
            for token in characters.into_iter().chain((end < text.len()).then_some(Token::NullCharacterToken)) {
                let _ = self.send(token);
            }
            start = end + 1;
        }
        text.clear();
        self.pending.text = text;
    }

    fn begin(&mut self, is_end_tag: bool) {
        let pending = &mut self.pending;
        pending.name.clear();
        pending.attributes.clear();
        pending.attribute_name.clear();
        (pending.is_end_tag, pending.is_self_closing, pending.attribute_count) = (is_end_tag, false, 0);
    }

    fn finish_attribute(&mut self) {
        let Pending { attributes, attribute_name, attribute_value, is_end_tag, .. } = &mut self.pending;
        if !attribute_name.is_empty() && !*is_end_tag {
            let name = QualName::new(None, ns!(), LocalName::from(whole(attribute_name)));
            if attributes.iter().all(|earlier| earlier.name.local != name.local) {
                attributes.push(Attribute { name, value: tendril(attribute_value) });
            }
        }
        attribute_name.clear();
        attribute_value.clear();
    }

    fn check_tree(&mut self) -> Result<()> {
        let document = self.builder.sink.0.borrow();
        self.limits.check_nodes(document.tree.nodes().len())?;
        self.start_tags += usize::from(!self.pending.is_end_tag);
        if self.start_tags.is_multiple_of(DEPTH_STRIDE) && !self.pending.is_end_tag {
            // The newest node may be text, which is one deeper than its element.
            let depth = document.tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count());
            self.limits.check_depth(depth.saturating_sub(1))?;
        }
        Ok(())
    }
}

impl Emitter for Relay<'_> {
    type Token = Error;

    fn pop_token(&mut self) -> Option<Error> {
        self.refusal.is_some().then(|| self.refusal.take()).flatten()
    }

    fn emit_string(&mut self, bytes: &[u8]) {
        if !self.pending.drops_text {
            self.pending.text.extend_from_slice(bytes);
        }
    }

    fn emit_eof(&mut self) {
        self.send_text();
        let _ = self.send(Token::EOFToken);
    }

    fn init_start_tag(&mut self) {
        self.begin(false);
    }

    fn init_end_tag(&mut self) {
        self.begin(true);
    }

    fn push_tag_name(&mut self, bytes: &[u8]) {
        self.pending.name.extend_from_slice(bytes);
    }

    fn set_self_closing(&mut self) {
        self.pending.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.finish_attribute();
        self.pending.attribute_count += 1;
        if let Err(refusal) = self.limits.check_attributes(self.pending.attribute_count) {
            self.refusal = Some(refusal);
        }
    }

    fn push_attribute_name(&mut self, bytes: &[u8]) {
        self.pending.attribute_name.extend_from_slice(bytes);
    }

    fn push_attribute_value(&mut self, bytes: &[u8]) {
        self.pending.attribute_value.extend_from_slice(bytes);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.finish_attribute();
        self.send_text();
        if let Err(refusal) = self.check_tree() {
            self.refusal = Some(refusal);
        }
        let pending = &mut self.pending;
        let name = LocalName::from(whole(&pending.name));
        let is_code = matches!(name, local_name!("script") | local_name!("style"));
        if !pending.is_end_tag {
            pending.last_start_tag.clone_from(&pending.name);
        }
        let tag = Tag {
            kind: if pending.is_end_tag { TagKind::EndTag } else { TagKind::StartTag },
            name,
            self_closing: pending.is_self_closing,
            attrs: std::mem::take(&mut pending.attributes),
            had_duplicate_attributes: false,
        };
        let state = match self.send(Token::TagToken(tag)) {
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
            _ => None,
        };
        self.pending.drops_text = is_code && state.is_some();
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.pending.is_end_tag && self.pending.name == self.pending.last_start_tag
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.send_text();
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    /// A comment still parts the texts around it.
    fn emit_current_comment(&mut self) {
        self.send_text();
        let _ = self.send(Token::CommentToken(StrTendril::new()));
        if let Err(refusal) = self.limits.check_nodes(self.builder.sink.0.borrow().tree.nodes().len()) {
            self.refusal = Some(refusal);
        }
    }

    fn emit_current_processing_instruction(&mut self) {
        self.emit_current_comment();
    }

    fn init_doctype(&mut self) {
        self.pending.name.clear();
        (self.pending.public_id, self.pending.system_id, self.pending.forces_quirks) = (None, None, false);
    }

    fn push_doctype_name(&mut self, bytes: &[u8]) {
        self.pending.name.extend_from_slice(bytes);
    }

    fn set_doctype_public_identifier(&mut self, bytes: &[u8]) {
        self.pending.public_id = Some(bytes.into());
    }

    fn set_doctype_system_identifier(&mut self, bytes: &[u8]) {
        self.pending.system_id = Some(bytes.into());
    }

    fn push_doctype_public_identifier(&mut self, bytes: &[u8]) {
        self.pending.public_id.get_or_insert_default().extend_from_slice(bytes);
    }

    fn push_doctype_system_identifier(&mut self, bytes: &[u8]) {
        self.pending.system_id.get_or_insert_default().extend_from_slice(bytes);
    }

    fn set_force_quirks(&mut self) {
        self.pending.forces_quirks = true;
    }

    fn emit_current_doctype(&mut self) {
        self.send_text();
        let doctype = Doctype {
            name: (!self.pending.name.is_empty()).then(|| tendril(&self.pending.name)),
            public_id: self.pending.public_id.as_deref().map(tendril),
            system_id: self.pending.system_id.as_deref().map(tendril),
            force_quirks: self.pending.forces_quirks,
        };
        let _ = self.send(Token::DoctypeToken(doctype));
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
}
