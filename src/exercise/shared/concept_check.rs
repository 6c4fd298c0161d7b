//! Asks a multiple-choice question about a definition, from the items that the template supplies.

use crate::document::SymbolTracker;
use crate::exercise::prelude::*;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Ideas")]
#[schemars(rename = "Ideas")]
pub struct ConceptCheckConfig {
    items: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Item {
    asks: String,
    hint: String,
    right: String,
    because: String,
    wrong: Vec<Wrong>,
    /// The symbols in the question and its options that can be explained before the answer without giving it away.
    #[serde(default)]
    explains: Vec<String>,
}

/// An option, the id of the mistake that it shows, and why it is wrong.
#[derive(Deserialize, JsonSchema)]
struct Wrong(String, String, String);

impl ConceptCheckConfig {
    pub fn generate_question(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(&self.items, context)?.build_question())
    }
}

struct Problem<'c> {
    item: &'c Item,
    /// The incorrect options, in the order that they are shown.
    distractors: Vec<&'c Wrong>,
    /// The index of the correct option among all the options.
    correct_index: usize,
}

impl<'c> Problem<'c> {
    fn generate(items: &'c [Item], context: &mut GenerationContext) -> GenerationResult<Self> {
        let item = context.choose_item(items, "some items")?;
        // `None` stands for the correct option.
        let options = item.wrong.iter().map(Some).chain([None]);
        let options = context.rng.shuffle_items(options);
        Ok(Self {
            item,
            correct_index: options.iter().take_while(|option| option.is_some()).count(),
            distractors: options.into_iter().flatten().collect(),
        })
    }

    fn build_question(&self) -> Question {
        let prompt = self.build_prompt();
        let mut withheld_symbols = SymbolTracker::find_symbols(&prompt.to_document());
        withheld_symbols.retain(|entry| {
            let symbol = entry.symbol.as_ref();
            symbol.is_none_or(|symbol| !self.item.explains.contains(symbol))
        });
        Question::new(Document::new(), prompt)
            .with_symbols_withheld_from_legend(withheld_symbols)
            .with_steps(self.build_solution_steps())
            .with_hint(self.item.hint.as_str())
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let mut options = self
            .distractors
            .iter()
            .map(|Wrong(option, ..)| Text::from(option.as_str()))
            .collect_vec();
        options.insert(self.correct_index, self.item.right.as_str().into());
        let text = Text::from(self.item.asks.as_str());
        AnswerPrompt::choice("option", text, options, self.correct_index)
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let wrong_indexes = (0..).filter(|&index| index != self.correct_index);
        std::iter::zip(&self.distractors, wrong_indexes)
            .map(|(Wrong(_, mistake_id, feedback), index)| {
                MistakeKind::from_id(mistake_id)
                    .into_known_wrong_answer(AnswerValue::Choice(index), feedback.as_str())
            })
            .collect()
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let eliminations = self.item.wrong.iter().map(|Wrong(option, _, feedback)| {
            text!("Not “{}”. {}", option.as_str(), feedback.as_str())
        });
        let conclusion = text!(
            "So it is “{}”. {}",
            self.item.right.as_str(),
            self.item.because.as_str()
        );
        let texts = eliminations.chain([conclusion]);
        texts.map(SolutionStep::new).collect()
    }
}
