//! The other commands that take a page: `pin` and `read`.

use std::path::Path;

use super::{
    args::{Engine, Pin, Read, Target},
    backend::{Backend, own_terms},
    output::{inert, inert_lines, locator, note, print, print_json, table},
};
use crate::{
    config::Config,
    error::Result,
    input,
    proto::{Page, PinRequest, ReadRequest, ResolveRequest, page::Source},
};

pub fn html_page(path: &Path, config: &Config) -> Result<Option<Page>> {
    Ok(Some(Page { source: Some(Source::Html(input::read_page(path, &config.limits)?)) }))
}

pub async fn pin(place: &Target, Pin { page, description, selector, scope, engine }: Pin) -> Result<()> {
    let config = place.load(&engine, |_| {})?;
    let ResolveRequest { mode, chain, .. } = own_terms(&config, true)?;
    let request = PinRequest {
        url: page.url,
        description,
        page: html_page(&page.page, &config)?,
        selector,
        within: scope.within,
        variables: scope.variables.into_iter().collect(),
        namespace: page.namespace,
        mode,
        chain,
    };
    let pinned = Backend::open(&config, place).await?.call_once(request).await?;
    if page.json {
        return print_json(&pinned);
    }
    let element = pinned.element.unwrap_or_default();
    print(&format!("pinned {} as entry {}\n", inert(&locator(&element.path, &element.selector)), pinned.entry_id))
}

pub async fn read(place: &Target, Read { page, cursor, outline }: Read) -> Result<()> {
    let config = place.load(&Engine::default(), |_| {})?;
    let request = ReadRequest {
        url: page.url,
        page: html_page(&page.page, &config)?,
        cursor,
        namespace: page.namespace,
        outline_bytes: outline.unwrap_or(0),
    };
    let view = Backend::without_store(&config, place).await?.call_once(request).await?;
    if page.json {
        return print_json(&view);
    }
    if outline.is_some() {
        return print(&view.outline.lines().map(|line| inert(line) + "\n").collect::<String>());
    }
    let links =
        view.links.iter().map(|link| [link.text.clone(), link.href.clone(), locator(&link.path, &link.selector)]);
    let controls = view.controls.iter().map(|control| {
        let kind = crate::page::role_or_tag(&control.role, &control.tag);
        let state = if control.disabled { " (disabled)" } else { "" };
        [format!("{kind}{state}"), control.label.clone(), locator(&control.path, &control.selector)]
    });
    let heading = |name: &str, is_cut: bool| format!("\n## {name}{}\n", if is_cut { " (cut)" } else { "" });
    let parts = [
        inert_lines(format!("# {}\n{}", view.title, view.url).trim_end()),
        heading("Text", view.text_truncated),
        inert_lines(&view.text),
        heading("Links", view.links_truncated),
        table(links),
        heading("Controls", view.controls_truncated),
        table(controls),
    ];
    print(&parts.concat())?;
    view.unseen.iter().for_each(|part| note(&format!("not seen: {part}")));
    if !view.cursor.is_empty() {
        note(&format!("for the rest, add --cursor {}", view.cursor));
    }
    Ok(())
}
