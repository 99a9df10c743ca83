//! One class's page, from Godot's XML and BBCode to Markdown.

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};
use roxmltree::{Document, Node};

pub struct Page {
    pub summary: String,
    pub text: String,
}

/// Fails on a member that has no description.
pub fn render(xml: &str) -> Result<Page> {
    let document = Document::parse(xml)?;
    let class = document.root_element();
    let summary = markdown(text_of(class, "brief_description"));
    ensure!(!summary.is_empty(), "the class has no doc comment");
    let description = markdown(text_of(class, "description"));
    let (name, base) = (attribute(class, "name"), attribute(class, "inherits"));
    let mut text =
        format!("# {name}\n\nInherits `{base}`. {summary}\n\n{}\n", description.trim_start_matches(&summary).trim());
    for (tag, title) in
        [("member", "Properties"), ("method", "Methods"), ("signal", "Signals"), ("constant", "Constants")]
    {
        let members: Vec<Node> = class.descendants().filter(|node| node.has_tag_name(tag)).collect();
        // Those that only change an inherited default have no text of their own.
        for (at, member) in members.into_iter().filter(|member| !member.has_attribute("overrides")).enumerate() {
            if at == 0 {
                text += &format!("\n## {title}\n\n| Name | Meaning |\n|---|---|\n");
            }
            let own = member.text().filter(|text| !text.trim().is_empty());
            let meaning = markdown(own.unwrap_or_else(|| text_of(member, "description")));
            ensure!(!meaning.is_empty(), "the {tag} {} has no doc comment", attribute(member, "name"));
            let meaning = meaning.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
            text += &format!("| `{}` | {meaning} |\n", declaration(member));
        }
    }
    Ok(Page { summary, text })
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

fn text_of<'a>(node: Node<'a, '_>, child: &str) -> &'a str {
    node.children().find(|node| node.has_tag_name(child)).and_then(|node| node.text()).unwrap_or_default()
}

/// As GDScript would declare it.
fn declaration(node: Node) -> String {
    let (name, kind) = (attribute(node, "name"), attribute(node, "type"));
    let value =
        node.attribute("default").or(node.attribute("value")).map(|value| format!(" = {value}")).unwrap_or_default();
    let children = |tag| node.children().filter(move |child| child.has_tag_name(tag));
    match node.tag_name().name() {
        "constant" => format!("{name}{value}"),
        "member" | "param" => format!("{name}: {kind}{value}"),
        _ => {
            let prefix = if attribute(node, "qualifiers").contains("static") { "static " } else { "" };
            let returns = children("return").map(|returned| attribute(returned, "type")).find(|kind| *kind != "void");
            let parameters = children("param").map(declaration).collect::<Vec<_>>().join(", ");
            format!("{prefix}{name}({parameters}){}", returns.map(|kind| format!(" -> {kind}")).unwrap_or_default())
        }
    }
}

fn markdown(bbcode: &str) -> String {
    let pattern = r"(?s)\[codeblock[^\]]*\](.*?)\[/codeblock\]|\[code\](.*?)\[/code\]|\[(/?\w+)\]|\s*\n\s*";
    let converted =
        Regex::new(pattern).expect("the pattern is valid").replace_all(bbcode.trim(), |found: &Captures| {
            match (found.get(1), found.get(2), found.get(3).map(|tag| tag.as_str())) {
                (Some(block), ..) => {
                    // Godot indents the whole text by two tabs.
                    let lines: Vec<_> =
                        block.as_str().lines().map(|line| line.strip_prefix("\t\t").unwrap_or(line)).collect();
                    format!("```gdscript\n{}\n```", lines.join("\n").trim())
                }
                (_, Some(code), _) => format!("`{}`", code.as_str()),
                (_, _, Some("br")) => "\n".into(),
                (_, _, Some("b" | "/b")) => "**".into(),
                (_, _, Some("i" | "/i")) => "*".into(),
                (_, _, Some(class)) => format!("`{class}`"),
                _ => " ".into(),
            }
        });
    converted.trim().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    const XML: &str = r#"<class name="Bell" inherits="Node"><brief_description>Rings a [Timer].</brief_description>
        <methods><method name="ring"><return type="bool"/><param name="times" type="int" default="1"/>
        <description>Gives [code]true[/code].</description></method></methods></class>"#;

    #[test]
    fn a_method_is_shown_as_gdscript_declares_it() {
        let page = render(XML).unwrap();
        assert_eq!(page.summary, "Rings a `Timer`.");
        assert!(page.text.contains("| `ring(times: int = 1) -> bool` | Gives `true`. |"), "{}", page.text);
    }

    #[test]
    fn a_member_with_no_description_is_refused() {
        let error = render(&XML.replace("Gives [code]true[/code].", "")).err().unwrap();
        assert_eq!(error.to_string(), "the method ring has no doc comment");
    }
}
