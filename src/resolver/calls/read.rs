//! Read: a bounded view of a page, with a cursor for the rest.

use crate::{
    cache::{namespace_or_default, now, rfc3339},
    error::{Error, Result},
    model::outline::{Focus, Outline},
    page::{Attr, Flags, InputType, NodeId, Page, ROOT, Role, Tag, url::Address},
    proto::{Control, Link, ReadRequest, ReadResponse},
    resolver::{
        Resolver,
        request::pages::{self, Held},
        response::element::{Presenter, name},
    },
    text::template::Values,
};

const TEXT_CHARACTERS: usize = 16_000;
const LINKS: usize = 100;
const CONTROLS: usize = 60;

impl Resolver {
    pub async fn read(&self, request: ReadRequest) -> Result<ReadResponse> {
        let ReadRequest { url, page, cursor, namespace, outline_bytes } = request;
        let (source, address) = (pages::whole_source(page)?, Address::parse(&url)?);
        self.off_runtime(move |inner| {
            let held = inner.pages.load(namespace_or_default(&namespace), source, None)?;
            let outline = (outline_bytes > 0).then(|| {
                let outline = Outline::new(&held.page, ROOT, &Values::default());
                outline.view(&Focus::default(), 1, outline_bytes as usize, &str::len).text
            });
            Ok(ReadResponse {
                outline: outline.unwrap_or_default(),
                ..read(&held, &address, Cursor::parse(&cursor, &held)?)
            })
        })
        .await
    }
}

/// How many characters, links and controls have been given.
#[derive(Default)]
struct Cursor([usize; 3]);

impl Cursor {
    fn parse(text: &str, held: &Held) -> Result<Self> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let numbers = text.strip_prefix(&Self::mark(held)).and_then(|numbers| {
            let numbers: Option<Vec<usize>> =
                numbers.split('.').map(|number| number.parse::<u32>().ok().map(|number| number as usize)).collect();
            numbers?.try_into().ok()
        });
        numbers
            .map(Self)
            .ok_or_else(|| Error::invalid("the cursor is not from a read of this page; read it from the start"))
    }

    fn write(&self, held: &Held) -> String {
        let [text, links, controls] = self.0;
        format!("{}{text}.{links}.{controls}", Self::mark(held))
    }

    /// By what the page says, since a live page is captured anew for each read.
    fn mark(held: &Held) -> String {
        format!("{:016x}.", held.page.content_hash())
    }
}

fn read(held: &Held, address: &Address, Cursor([text_done, links_done, controls_done]): Cursor) -> ReadResponse {
    let page = &held.page;
    let most_bytes = size_of::<char>() * (text_done + TEXT_CHARACTERS + 1);
    let whole = page.lines(ROOT, most_bytes.max(page.node_count()));
    let mut rest = whole.chars().skip(text_done);
    let text: String = rest.by_ref().take(TEXT_CHARACTERS).collect();
    let text_truncated = rest.next().is_some();

    let (links, controls): (Vec<NodeId>, Vec<NodeId>) =
        page.descendants(ROOT).filter(|&id| is_listed(page, id)).partition(|&id| is_link(page, id));
    let links_truncated = links.len() > links_done + LINKS;
    let controls_truncated = controls.len() > controls_done + CONTROLS;
    let truncated = text_truncated || links_truncated || controls_truncated;
    let next = Cursor([text_done + TEXT_CHARACTERS, links_done + LINKS, controls_done + CONTROLS]);

    let mut presenter = Presenter::new(held);
    let mut way = |id| presenter.way(id, &|| None).unwrap_or_default();
    let attr = |id, kind| page.attr(id, kind).unwrap_or_default();
    let link = |&id: &NodeId| {
        let way = way(id);
        Link {
            text: name(page, id),
            href: address.absolute(page.base(id), attr(id, Attr::Href)),
            selector: way.selector,
            path: way.path,
        }
    };
    let links = links.iter().skip(links_done).take(LINKS).map(link).collect();
    let control = |&id: &NodeId| {
        let way = way(id);
        Control {
            tag: page.tag_name(id).into(),
            role: page.role(id).as_str().into(),
            label: name(page, id),
            name: crate::text::clip(attr(id, Attr::Name), 200),
            selector: way.selector,
            path: way.path,
            r#type: page.field_type(id).into(),
            disabled: page.is_disabled(id),
        }
    };
    ReadResponse {
        url: address.redacted(),
        title: page.title(),
        time: rfc3339(now()),
        text,
        links,
        controls: controls.iter().skip(controls_done).take(CONTROLS).map(control).collect(),
        truncated,
        text_truncated,
        links_truncated,
        controls_truncated,
        cursor: if truncated { next.write(held) } else { String::new() },
        unseen: page.unseen(ROOT),
        digest_id: held.id.clone(),
        outline: String::new(),
    }
}

/// A file input is usually hidden behind a styled button, and takes an upload all the same.
fn is_listed(page: &Page, id: NodeId) -> bool {
    page.is_element(id)
        && page.tag(id) != Tag::Option
        && !page.is(id, Flags::TYPED)
        && page.is_control(id)
        && (page.is_visible(id) || page.input_type(id) == InputType::File)
}

fn is_link(page: &Page, id: NodeId) -> bool {
    page.role(id) == Role::Link && page.attr(id, Attr::Href).is_some_and(crate::page::url::leads_somewhere)
}
