//! The classes of English words that the grammar uses.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// A set of lowercase words or symbols.
pub(super) struct WordSet(LazyLock<FxHashSet<&'static str>>);

impl WordSet {
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    /// Returns whether the set has `word`, or a form of it without "s", "ed", "ing" or "ly".
    pub fn contains_inflection(&self, word: &str) -> bool {
        self.contains(word)
            || ["s", "es", "d", "ed", "ing", "ly"].iter().any(|suffix| {
                word.strip_suffix(suffix).is_some_and(|base| {
                    base.len() > 1 && (self.contains(base) || self.contains(&format!("{base}e")))
                })
            })
    }
}

/// Builds a [`WordSet`] from a string of space-separated words.
macro_rules! word_set {
    ($words:literal) => {
        WordSet(LazyLock::new(|| $words.split_whitespace().collect()))
    };
}

/// Words that can surround a value in any format without changing what is asserted.
pub(super) static LEAD_INS: WordSet = word_set!(
    "i we my our me you think believe reckon guess say suppose get got make found find \
     calculate calculated answer final result solution it its they their them there this that \
     these those here is are was were am be been has have had do does did would will should must \
     the a an of to in with just only simply exactly precisely clearly obviously definitely \
     certainly surely probably really actually indeed still well ok okay hmm um oh right correct \
     seems looks like pretty sure then both either please thanks \" ' ? * `"
);
/// Further frame words for any value other than yes or no.
pub(super) static VALUE_FRAMES: WordSet = word_set!(
    "go going choose chooses chose pick picks select take takes took give gives gave need needs \
     needed required use uses comes come works ends end up total altogether overall value \
     option choice agent case time now on at can could possible example for from by ="
);
/// Nouns that can stand for the "it" of a yes-no question.
pub(super) static YES_NO_SUBJECTS: WordSet =
    word_set!("algorithm environment world program map mapping order sequence choice decision");
pub(super) static NUMBER_FRAMES: WordSet = word_set!(
    "about approximately approx roughly around equal equals number chance probability eu \
     expected utility average different distinct again all out count enough \
     score scores gets earns yields reports returns believes ≈"
);
pub(super) static CHOICE_FRAMES: WordSet =
    word_set!("one ones again task kind type part belongs goes omit omits omitted missing");
pub(super) static LIST_FRAMES: WordSet = word_set!(
    "set list sequence order run runs path history state states action actions following start \
     starts starting begins goes leads reach reaches first next finished contains holds \
     sees receives receive try eg produce produces generate generates \
     failure itself fire fires clash clashes"
);
/// Frame words that do not say whether a value is included or excluded.
pub(super) static NEUTRAL_FRAMES: WordSet = word_set!(
    "i think believe guess would say so the a an answer it its they is are was were just must be \
     probably option state states one ones"
);
/// Frame words for a choice if the question contains one of them.
pub(super) static RANKING_WORDS: WordSet =
    word_set!("best better highest higher greatest greater largest larger wins winner rational");
/// Words that say that an option loses a comparison.
pub(super) static INFERIORITY_WORDS: WordSet =
    word_set!("worse worst lower lowest less smaller loses behind only");
/// Words before an option that make it the object of a comparison.
pub(super) static COMPARISON_WORDS: WordSet =
    word_set!("than beats beating outperforms outscores exceeds vs versus against compared unlike");

pub(super) static NEGATIONS: WordSet = word_set!("not never no non neither nor none nothing");
/// Words that change what is asserted, so they are not frame words even if the question has them.
pub(super) static QUALIFIERS: WordSet = word_set!(
    "all every each per any some other others another except but or and if unless when than \
     without before more less fewer least most over under above below within between half twice \
     double plus minus same wrong"
);
/// Words that bound, compare, exclude or reorder a candidate, or apply it to only some cases.
pub(super) static LIMITING_WORDS: WordSet = word_set!(
    "each every per some other others another except besides apart aside without if before after \
     more less fewer least most over under above below within between beyond half twice double \
     plus minus same too almost nearly barely hardly scarcely rarely seldom sometimes partly near \
     close far off away outside instead rather anything everything extra additional further \
     first second third last earlier later preceded precedes among including includes \
     alone part partial somewhere upwards minimum maximum keeps stays throughout \
     middle contributes contribution resembles shy short square triple negation tie ties tied"
);
/// Words that doubt a statement, or attribute it to someone else or to an earlier time.
pub(super) static DISTANCING_WORDS: WordSet = word_set!(
    "may might possibly whether doubt doubtful wonder wondering torn unclear said says told \
     thought claims claimed originally initially previously earlier tempting tempted naive naively \
     supposedly assuming assume pretend pretends imagine someone people friend wrong wrongly incorrect \
     incorrectly mistake mistakenly error trap myth already why how what hint help"
);
/// Words of negative polarity. [`WordSet::contains_inflection`] matches their other forms.
pub(super) static NEGATIVE_WORDS: WordSet = word_set!(
    "b bad worse worst poor poorer poorest weak weaker weakest low lower lowest small smaller \
     smallest inferior terrible awful rubbish nonsense silly stupid false lose loser loss lost \
     beaten defeat dominated outperformed trail lag lagging behind bottom fail failure crash die \
     dead stuck ditch dump scrap abandon shun exclude eliminate reject refuse deny denied avoid ignore skip skipped \
     skipping omit omitted drop dropped dropping remove delete evict forget forgot forgotten \
     block bar barred ban banned forbid forbidden prevent filter suppress cancel \
     ruled cross lack exceed violate overflow overrun overrate overestimate waste risk risky \
     riskier riskiest dangerous expensive costly slow slower slowest absent silent idle gone leave \
     fall fell hate regret struggle complement opposite reverse inverse remainder contrary \
     replace overridden overkill excessive"
);
/// Words with an antonym that a paraphrase could put in their place.
pub(super) static POLAR_WORDS: WordSet = word_set!(
    "hard easy simple certain long short high good possible always all any true positive negative \
     changes continues"
);
/// Words that say that two things cannot be told apart.
pub(super) static SIMILARITY_WORDS: WordSet = word_set!(
    "same alike like identical indistinguishable confuses confused confuse mixes shares share"
);
/// Words in a predicate that say that its subject is the answer.
pub(super) static SELECTION_WORDS: WordSet = word_set!(
    "answer choice pick choose chosen select prefer preferable preferred favour optimal right \
     correct top win maximise maximize describe apply applies recommend vote money bet back ahead \
     point lead edge superior stronger strongest mixture mix combination guarantee ensure succeed suffice sufficient enough need \
     require necessary"
);
/// Words that say that their subject or object is a member of a set.
pub(super) static MEMBERSHIP_WORDS: WordSet = word_set!(
    "match remain survive happen occur follow possible reachable trigger execute invoke call fire \
     run respond react handle receive hear contain hold qualify qualifies list notified pass left"
);
/// Verbs that say that their object is left out.
pub(super) static OMISSION_VERBS: WordSet =
    word_set!("ignore omit omitted skip skipped drop dropped exclude leave left forgot hid out");
/// Words that can follow "best" or "highest" without changing what is ranked.
pub(super) static MERIT_NOUNS: WordSet = word_set!(
    "bet thing move action payoff score average mean return reward odds chance sense utility expected eu"
);
/// Words that name an arithmetic operation.
pub(super) static OPERATION_WORDS: WordSet = word_set!(
    "add summing subtract multiply multiplied multiplies divide times plus minus power squared \
     root cubed halve solve weighting averaging normalise normalize"
);
/// Verbs whose object is the result of the working before them.
pub(super) static RESULT_VERBS: WordSet =
    word_set!("gives give gave giving get got makes make making leaves leaving yields equals");
pub(super) static PRONOUNS: WordSet = word_set!("it its they there this that i we one");
pub(super) static AUXILIARIES: WordSet =
    word_set!("is are was were do does did has have will would can could");
pub(super) static MODALS: WordSet = word_set!("can could");
pub(super) static ARTICLES: WordSet = word_set!("a an the");

pub(super) static REASON_CONNECTIVES: WordSet =
    word_set!("because since as cos coz cause bc due given if");
pub(super) static CONCLUSION_CONNECTIVES: WordSet =
    word_set!("so therefore hence thus giving making meaning ∴");
pub(super) static CONTRAST_CONNECTIVES: WordSet =
    word_set!("but although though however whereas while yet until");
pub(super) static ALTERNATIVE_CONNECTIVES: WordSet = word_set!("or otherwise unless alternatively");
/// Words that start a remark if they follow a value.
pub(super) static DETAIL_CONNECTIVES: WordSet = word_set!("with by via using which where ie");
/// Words that start a phrase that only gives a context, as in "for Ag1, …".
pub(super) static CONTEXT_PREPOSITIONS: WordSet = word_set!("for with after from by at on using");
/// Words that withdraw an earlier clause.
pub(super) static RETRACTIONS: WordSet =
    word_set!("sorry oops scratch correction kidding jk nevermind ignore typo");
/// Words that withdraw an earlier clause if they start a later one.
pub(super) static LEADING_RETRACTIONS: WordSet = word_set!("wait actually instead rather except");

pub(super) static YES_PARTICLES: WordSet = word_set!("yes y yeah yep yup");
pub(super) static NO_PARTICLES: WordSet = word_set!("no n nope nah");
/// Words after which "no" is an answer, and not the determiner of "no run fails".
pub(super) static CLAUSE_OPENERS: WordSet =
    word_set!("it its they there this that i we the a an not only both for in on at is never some");
/// Words that limit a statement to some cases, so that it does not answer the question.
pub(super) static PARTIAL_QUALIFIERS: WordSet = word_set!("only sometimes some");

pub(super) static EMPTY_SET_WORDS: WordSet = word_set!("none nothing nobody neither empty ∅");
/// Words and symbols that can separate the members of any list.
pub(super) static LIST_SEPARATORS: WordSet =
    word_set!(", ; : . - > → = ( ) [ ] { } ⟨ ⟩ < \" ' & and then");
pub(super) static SET_SEPARATORS: WordSet = word_set!("also plus as well the with clash clashes");
pub(super) static SEQUENCE_SEPARATORS: WordSet =
    word_set!("followed by next finally lastly it does gets sees a");
pub(super) static RUN_SEPARATORS: WordSet = word_set!(
    "to it do does doing take takes taking go goes going lead leads leading reach reaches \
     reaching get gets end ends ending up in at state action finally also"
);
pub(super) static TABLE_SEPARATORS: WordSet = word_set!(
    "in at for if when on both it is are should must be do does take takes choose chooses pick picks \
     use uses the state action agent ag"
);
/// Words between a value and its key, as in "a1 in e0".
pub(super) static KEY_PREPOSITIONS: WordSet = word_set!("in at for if when on");
/// Words with which a remark could extend or reorder a list.
pub(super) static LIST_MODIFIERS: WordSet = word_set!(
    "twice thrice times repeat repeats repeated repeating again reverse reversed backwards etc \
     rest others remaining everything everyone everybody else plus then followed forever"
);

const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                            thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";

pub(super) fn parse_number_word(word: &str) -> Option<usize> {
    NUMBER_WORDS.split(' ').position(|number| number == word)
}

/// Removes inflections, so that "succeed", "succeeds" and "succeeded" are equal.
pub(super) fn stem_word(mut word: &str) -> &str {
    const MIN_STEM_LENGTH: usize = 3;
    while let Some(stem) = ["s", "ed", "e", "ing"]
        .iter()
        .filter_map(|suffix| word.strip_suffix(suffix))
        .find(|stem| stem.len() >= MIN_STEM_LENGTH)
    {
        word = stem;
    }
    word
}
