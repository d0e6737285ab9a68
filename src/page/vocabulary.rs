//! The tag, attribute and role names that the code tests for, as small integers.

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($unnamed:ident),* ; $($variant:ident $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($unnamed,)* $($variant,)* }

        impl $name {
            pub const COUNT: usize = [$(Self::$unnamed,)* $(Self::$variant,)*].len();

            pub fn parse(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$unnamed => "",)* $(Self::$variant => $text,)* }
            }
        }
    };
}

vocabulary! {
    /// A node's kind. `Custom` is a name with a hyphen, and `Other` any other that is not listed.
    Tag {
        Document, ShadowRoot, Text, Custom, Other;
        A "a", Abbr "abbr", Address "address", Area "area", Article "article", Aside "aside", Audio "audio", B "b",
        Blockquote "blockquote", Body "body", Br "br", Button "button", Canvas "canvas", Caption "caption",
        Center "center", Cite "cite", Code "code", Datalist "datalist", Dd "dd", Del "del", Desc "desc",
        Details "details", Dfn "dfn", Dialog "dialog", Div "div", Dl "dl", Dt "dt", Em "em", Embed "embed",
        Fieldset "fieldset", Figcaption "figcaption", Figure "figure", Font "font", Footer "footer", Form "form",
        Frame "frame", H1 "h1", H2 "h2", H3 "h3", H4 "h4", H5 "h5", H6 "h6", Head "head", Header "header",
        Hgroup "hgroup", Hr "hr", Html "html", I "i", Iframe "iframe", Img "img", Input "input", Ins "ins",
        Label "label", Legend "legend", Li "li", Link "link", Main "main", Mark "mark", Math "math", Menu "menu",
        Meta "meta", Meter "meter", Nav "nav", Noscript "noscript", Object "object", Ol "ol", Optgroup "optgroup",
        Option "option", Output "output", P "p", Pre "pre", Progress "progress", S "s", Script "script",
        Search "search", Section "section", Select "select", Slot "slot", Small "small", Span "span",
        Strong "strong", Style "style", Sub "sub", Summary "summary", Sup "sup", Svg "svg", Table "table",
        Tbody "tbody", Td "td", Template "template", Textarea "textarea", Tfoot "tfoot", Th "th", Thead "thead",
        Time "time", Title "title", Tr "tr", U "u", Ul "ul", Use "use", Video "video",
    }
}

vocabulary! {
    /// An attribute's name. `Typed` holds what a user typed, under whatever name: only a user's own selector sees it.
    /// `Prompt` is a field's `value` that its own handlers treat as a placeholder. `Tooltip` is any attribute that a
    /// library shows as one. Names that start with `::` are a browser's notes; `page.proto` says what each means.
    Attr {
        Other, Typed, Prompt, Tooltip;
        Generated "::content", Echo "::echo", Match "::match", Withheld "::withheld", AriaBusy "aria-busy",
        AriaColindex "aria-colindex", AriaDescribedby "aria-describedby", AriaInvalid "aria-invalid", AriaLive "aria-live",
        AriaRowindex "aria-rowindex", AriaSort "aria-sort", Itemprop "itemprop", Maxlength "maxlength", Rowspan "rowspan",
        Action "action", Alt "alt", AriaChecked "aria-checked", AriaControls "aria-controls",
        AriaCurrent "aria-current", AriaDisabled "aria-disabled", AriaExpanded "aria-expanded",
        AriaHaspopup "aria-haspopup", AriaHidden "aria-hidden", AriaLabel "aria-label",
        AriaLabelledby "aria-labelledby", AriaModal "aria-modal", AriaOwns "aria-owns",
        AriaPlaceholder "aria-placeholder", AriaReadonly "aria-readonly", AriaSelected "aria-selected",
        AriaValuenow "aria-valuenow", AriaValuetext "aria-valuetext", Autocomplete "autocomplete",
        Checked "checked", Class "class", Colspan "colspan", Contenteditable "contenteditable",
        DataAutomationId "data-automation-id", DataCy "data-cy", DataIcon "data-icon", DataQa "data-qa",
        DataTest "data-test", DataTestId "data-test-id", DataTestid "data-testid", Disabled "disabled", For "for",
        Form "form", Hidden "hidden", Href "href", Hreflang "hreflang", Id "id", Inert "inert", Label "label",
        Lang "lang", List "list", Multiple "multiple", Name "name", Onblur "onblur",
        Onclick "onclick", Onfocus "onfocus", Open "open", Placeholder "placeholder", Popover "popover",
        Popovertarget "popovertarget", Readonly "readonly", Rel "rel", Required "required", Role "role",
        Scope "scope", Selected "selected", Size "size", Src "src", Style "style", Tabindex "tabindex",
        Title "title", Type "type", Value "value",
    }
}

vocabulary! {
    /// A WAI-ARIA role.
    Role {
        Unmapped;
        Alert "alert", Alertdialog "alertdialog", Application "application", Article "article", Banner "banner",
        Blockquote "blockquote", Button "button", Caption "caption", Cell "cell", Checkbox "checkbox", Code "code",
        Columnheader "columnheader", Combobox "combobox", Complementary "complementary", Contentinfo "contentinfo",
        Definition "definition", Deletion "deletion", Dialog "dialog", Document "document", Emphasis "emphasis",
        Feed "feed", Figure "figure", Form "form", Generic "generic", GraphicsDocument "graphics-document",
        GraphicsObject "graphics-object", GraphicsSymbol "graphics-symbol", Grid "grid", Gridcell "gridcell",
        Group "group", Heading "heading", Image "image", Insertion "insertion", Link "link", List "list",
        Listbox "listbox", Listitem "listitem", Log "log", Main "main", Mark "mark", Marquee "marquee", Math "math",
        Menu "menu", Menubar "menubar", Menuitem "menuitem", Menuitemcheckbox "menuitemcheckbox",
        Menuitemradio "menuitemradio", Meter "meter", Navigation "navigation", None "none", Note "note",
        Option "option", Paragraph "paragraph", Progressbar "progressbar", Radio "radio", Radiogroup "radiogroup",
        Region "region", Row "row", Rowgroup "rowgroup", Rowheader "rowheader", Scrollbar "scrollbar",
        Search "search", Searchbox "searchbox", Separator "separator", Slider "slider", Spinbutton "spinbutton",
        Status "status", Strong "strong", Subscript "subscript", Superscript "superscript", Switch "switch",
        Tab "tab", Table "table", Tablist "tablist", Tabpanel "tabpanel", Term "term", Textbox "textbox",
        Time "time", Timer "timer", Toolbar "toolbar", Tooltip "tooltip", Tree "tree", Treegrid "treegrid",
        Treeitem "treeitem",
    }
}

vocabulary! {
    /// An `input`'s type.
    InputType {
        NotInput;
        Button "button", Checkbox "checkbox", Color "color", Date "date", DatetimeLocal "datetime-local",
        Email "email", File "file", Hidden "hidden", Image "image", Month "month", Number "number",
        Password "password", Radio "radio", Range "range", Reset "reset", Search "search", Submit "submit",
        Tel "tel", Text "text", Time "time", Url "url", Week "week",
    }
}

impl Tag {
    pub fn of(name: &str) -> Self {
        Self::parse(name).unwrap_or(if name.contains('-') { Self::Custom } else { Self::Other })
    }

    pub fn is_element(self) -> bool {
        self >= Self::Custom
    }

    /// Its text is code or fallback, not content.
    pub fn holds_no_content(self) -> bool {
        matches!(self, Self::Script | Self::Style | Self::Noscript | Self::Template | Self::Iframe)
    }

    /// By default it flows within a line, so that its text joins its neighbours' without a space.
    #[rustfmt::skip]
    pub fn is_inline(self) -> bool {
        use Tag::*;
        matches!(self, Text | Custom | Other | ShadowRoot | A | Abbr | B | Cite | Code | Del | Dfn | Em | Font | I | Ins
            | Label | Mark | S | Slot | Small | Span | Strong | Sub | Sup | Time | U)
    }
}

impl Attr {
    pub fn of(name: &str) -> Self {
        const TOOLTIP_ENDINGS: [&str; 7] =
            ["tooltip", "-tip", "-title", "tooltip-content", "tippy-content", "-placeholder", "aria-description"];
        let is_tooltip = || TOOLTIP_ENDINGS.iter().any(|ending| name.ends_with(ending));
        Self::parse(name).unwrap_or_else(|| if is_tooltip() { Self::Tooltip } else { Self::Other })
    }

    /// Attributes that exist for tests, so that they survive redesigns.
    pub const TEST_IDS: [Self; 6] =
        [Self::DataTestid, Self::DataTestId, Self::DataTest, Self::DataCy, Self::DataQa, Self::DataAutomationId];
}

impl InputType {
    pub fn is_button(self) -> bool {
        matches!(self, Self::Button | Self::Submit | Self::Reset | Self::Image)
    }

    pub fn is_choice(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio)
    }

    /// It takes typed text, or a value that a driver can fill in.
    pub fn is_fillable(self) -> bool {
        !self.is_button() && !self.is_choice() && !matches!(self, Self::NotInput | Self::File | Self::Hidden)
    }
}
