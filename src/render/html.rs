//! Renders a document as HTML. All text is escaped, and a page loads no external resource.

use maud::{DOCTYPE, Html, html};

use super::math::{MathSpan, MathStyle, typeset_math};
use super::svg::render_svg;
use crate::document::{Block, Document, Figure, GlossaryEntry, Table, Text, TextRole};

const STYLESHEET: &str = include_str!("../../assets/page.css");
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn render_html_page(title: &str, body: Html) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                title { (title) }
                style { (Html::from_already_escaped_const(STYLESHEET)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

pub fn render_html(document: &Document) -> Html {
    html! {
        @for block in document.blocks() { (render_block(block)) }
    }
}

fn render_block(block: &Block) -> Html {
    html! {
        @match block {
            Block::Paragraph(text) => p { (render_inline_html(text)) },
            Block::Heading(text) => h2 { (render_inline_html(text)) },
            Block::Verdict(_, verdict, text) => p {
                b { (verdict) } " " (render_inline_html(text))
            },
            Block::Lines(lines) => div.lines {
                @for line in lines { div { (render_inline_html(line)) } }
            },
            Block::Figures(figures) => div.figures {
                @for figure in figures { (render_figure(figure)) }
            },
            Block::Legend(entries) => p.legend {
                @for entry in entries { (render_legend_entry(entry)) " " }
            },
        }
    }
}

fn render_legend_entry(entry: &GlossaryEntry) -> Html {
    let symbol = Text::strong(entry.symbol.clone().unwrap_or_default());
    render_inline_html(&(symbol + " " + entry.legend_text.as_str()))
}

pub fn render_inline_html(text: &Text) -> Html {
    html! {
        @for spans in typeset_math(text).chunk_by(|left, right| left.role == right.role) {
            @let content = html! { @for span in spans { (render_math_span(span)) } };
            @match spans[0].role {
                TextRole::Strong => b { (content) },
                TextRole::Identifier => span.name { (content) },
                _ => (content),
            }
        }
    }
}

fn render_math_span(span: &MathSpan) -> Html {
    let content = html! {
        @for (index, line) in span.text.split('\n').enumerate() {
            @if index > 0 { br; }
            (line)
        }
    };
    match span.style {
        MathStyle::Upright => content,
        MathStyle::Italic => html! { var { (content) } },
        MathStyle::Subscript => html! { sub { (content) } },
        MathStyle::Superscript => html! { sup { (content) } },
    }
}

fn render_figure(figure: &Figure) -> Html {
    match figure {
        Figure::Table(table) => render_table(table),
        Figure::CodeListing(lines) => html! { pre { @for line in lines { (line) "\n" } } },
        _ => render_svg(figure),
    }
}

fn render_table(table: &Table) -> Html {
    html! {
        table {
            thead {
                tr { @for header in &table.headers { th { (render_inline_html(header)) } } }
            }
            tbody {
                @for row in &table.rows {
                    tr { @for cell in row { td { (render_inline_html(cell)) } } }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped() {
        let document = Document::from(Text::verbatim("<b> & co"));
        let html = render_html(&document).into_string();
        assert_eq!(html, "<p>&lt;b&gt; &amp; co</p>");
    }

    #[test]
    fn an_identifier_is_one_element_around_its_math() {
        assert_eq!(
            render_inline_html(&Text::identifier("e0")).into_string(),
            r#"<span class="name"><var>e</var><sub>0</sub></span>"#
        );
    }
}
