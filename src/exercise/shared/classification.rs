//! Asks the learner to sort items, which the template supplies, into categories.

use indexmap::IndexMap;

use crate::exercise::prelude::*;
use crate::notation::NameMatcher;

const IGNORES_CATEGORY_CRITERIA: MistakeKind = MistakeKind::new(
    "class-definitions",
    "sorting a thing without trying the test for each class",
);

const ITEMS_PER_QUESTION: usize = 3;

/// Things to sort that belong to one setting.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    about: String,
    /// The things of each class, under its name.
    items: IndexMap<String, Vec<String>>,
}

pub struct Category {
    pub name: &'static str,
    /// A noun phrase that is true of every member, such as "a way to change the world".
    pub criterion: &'static str,
}

/// Two categories, and the mistake of taking either one for the other.
pub struct ConfusedPair {
    /// Indexes into [`ClassificationScheme::categories`].
    pub category_indexes: [usize; 2],
    pub mistake_kind: MistakeKind,
}

pub struct ClassificationScheme {
    pub prompt_text: &'static str,
    pub categories: &'static [Category],
    pub confused_pairs: &'static [ConfusedPair],
    pub hint: &'static str,
}

impl ClassificationScheme {
    pub fn generate_question(
        &self,
        cases: &[Case],
        context: &mut GenerationContext,
    ) -> GenerationResult {
        Ok(Problem::generate(self, cases, context)?.build_question())
    }

    fn list_category_names(&self) -> Vec<&'static str> {
        let categories = self.categories.iter();
        categories.map(|category| category.name).collect()
    }

    fn get_category_confusion_mistake_kind(
        &self,
        correct_index: usize,
        wrong_index: usize,
    ) -> MistakeKind {
        self.confused_pairs
            .iter()
            .find(|pair| {
                pair.category_indexes.contains(&correct_index)
                    && pair.category_indexes.contains(&wrong_index)
            })
            .map_or(IGNORES_CATEGORY_CRITERIA, |pair| pair.mistake_kind.clone())
    }
}

#[derive(PartialEq)]
struct ClassifiedItem<'c> {
    text: &'c str,
    category_index: usize,
}

struct Problem<'c> {
    scheme: &'c ClassificationScheme,
    case: &'c Case,
    items: Vec<ClassifiedItem<'c>>,
}

impl<'c> Problem<'c> {
    fn generate(
        scheme: &'c ClassificationScheme,
        cases: &'c [Case],
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let case = context.choose_item(cases, "some cases")?;
        let matcher = NameMatcher::new(scheme.list_category_names());
        ensure_requirement(
            case.items.keys().all(|key| matcher.parse_name(key).is_ok()),
            "items under the names of its classes alone",
        )?;
        let mut items = Vec::new();
        for _ in 0..ITEMS_PER_QUESTION {
            let category_index = context.rng.random_index(scheme.categories.len());
            let unused_items = case
                .items
                .iter()
                .filter(|(key, _)| matcher.parse_name(key) == Ok(category_index))
                .flat_map(|(_, texts)| texts)
                .map(|text| ClassifiedItem {
                    text,
                    category_index,
                })
                .filter(|item| !items.contains(item));
            let item = context.choose_item(unused_items, "items in every class")?;
            items.push(item);
        }
        context.retry_unless(!items.iter().map(|item| item.category_index).all_equal())?;
        Ok(Self {
            scheme,
            case,
            items,
        })
    }

    fn build_question(&self) -> Question {
        let parts = self.items.iter().map(|item| self.build_part(item));
        Question::from_parts(Text::verbatim(&self.case.about), parts.collect())
            .with_steps(self.build_solution_steps())
            .with_hint(self.scheme.hint)
    }

    fn build_part(&self, item: &ClassifiedItem) -> Part {
        let text = text!(
            "{} “{}”",
            self.scheme.prompt_text,
            Text::verbatim(item.text)
        );
        let names = self.scheme.list_category_names();
        let prompt = AnswerPrompt::choice_of_names("class", text, &names, item.category_index)
            .with_known_wrong_answers(self.list_mistakes(item.category_index));
        Part::from(prompt).with_marks(1)
    }

    fn list_mistakes(&self, correct_index: usize) -> Vec<KnownWrongAnswer> {
        let categories = self.scheme.categories;
        (0..categories.len())
            .filter(|&index| index != correct_index)
            .map(|wrong_index| {
                let feedback = text!(
                    "“{}” is for {}, but this is {}.",
                    categories[wrong_index].name,
                    categories[wrong_index].criterion,
                    categories[correct_index].criterion
                );
                self.scheme
                    .get_category_confusion_mistake_kind(correct_index, wrong_index)
                    .into_known_wrong_answer(AnswerValue::Choice(wrong_index), feedback)
            })
            .collect()
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let categories = self.scheme.categories;
        let criteria = categories.iter().map(|category| {
            text!(
                "{}: {}",
                Text::identifier(category.name),
                category.criterion
            )
        });
        let introduction = Document::from("Try each of these tests on it.").with_lines(criteria);
        let mut steps = vec![SolutionStep::new(introduction)];
        for item in &self.items {
            let category = &categories[item.category_index];
            let conclusion = text!(
                "“{}” is {}: {}.",
                Text::verbatim(item.text),
                category.criterion,
                Text::identifier(category.name)
            );
            steps.push(SolutionStep::new(conclusion).into_key_step());
        }
        steps
    }
}
