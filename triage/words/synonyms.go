package words

import (
	"slices"
	"strings"
	"sync"
)

// synonyms are words that interfaces use for one another. Two words are one if any line holds both.
const synonyms = `
save store keep apply update|saved updated stored applied changed|delete remove erase trash discard|deleted removed erased
add create new insert issue raise|added created|send submit dispatch|sent delivered submitted|email e-mail mail
edit change modify update|copy duplicate clone|search find filter lookup|view show see display open|load show|close dismiss hide
cancel abort dismiss discard|clear reset|refresh reload|download export|upload import attach|start begin launch|stop end halt
pause hold suspend|next continue proceed forward|previous prev back|finish done complete submit|complete completed done finished
ok okay confirm yes|accept approve agree allow|reject decline deny refuse|buy purchase order|pay checkout|login signin logon|logout signout
register signup join|use apply redeem|select choose pick|enter type input|request ask|retry repeat|sync synchronise synchronize
cart basket bag|settings preferences options configuration|thanks thank|results matches records entries items rows|required mandatory needed
hello hi welcome|customer client|invoice bill|company organisation organization business|dashboard overview home|member user people person teammate
product item article|quantity qty amount|number no nr|price cost|total sum|phone telephone mobile tel|postcode zip|surname last family|first given forename
name title|description details summary info information|message note comment|help support assistance|history activity log|report statement|picture image photo
folder directory|file document|category type kind|status state|city town|country nation|colour color|favourite favorite|plan subscription
supplier vendor|stock inventory|team group|role permission|password passphrase|date day|reason cause|quote estimate quotation|discount coupon promo voucher
shipping delivery|invalid incorrect|everyone everybody all|workspace space|recent latest|task todo|ticket request issue`

// senses holds, for each stem, the lines that it is on.
var senses = sync.OnceValue(func() map[string][]int {
	all := map[string][]int{}
	for i, line := range strings.FieldsFunc(synonyms, func(r rune) bool { return r == '|' || r == '\n' }) {
		for word := range strings.FieldsSeq(line) {
			all[stem(word)] = append(all[stem(word)], i)
		}
	}
	return all
})

// synonymous reports whether two words are forms of one word, or mean the same.
func synonymous(a, b string) bool {
	if a, b = stem(a), stem(b); a == b {
		return true
	}
	lines := senses()[a]
	return len(lines) > 0 && slices.ContainsFunc(senses()[b], func(line int) bool { return slices.Contains(lines, line) })
}

// stem cuts off an inflection, roughly: enough for two forms of a word to agree.
func stem(word string) string {
	if len(word) < 4 || strings.IndexByte("sdgey", word[len(word)-1]) < 0 {
		return word
	}
	for _, ending := range []string{"ies", "ied", "ing", "es", "ed", "s"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) > 2 && !strings.HasSuffix(word, "ss") {
			word = rest
			break
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == 'y') {
		return word[:n-1]
	}
	return word
}

var phrases = strings.NewReplacer(" log in ", " login ", " sign in ", " login ", " log on ", " login ", " log out ", " logout ", " sign out ", " logout ",
	" sign up ", " signup ", " check out ", " checkout ", " e mail ", " email ", " go back ", " back ", " try again ", " retry ", " got it ", " ok ",
	" place order ", " order ", " create account ", " signup ", " zip code ", " zip ", " postal code ", " zip ", " look up ", " lookup ")

// essence returns the words that carry a text's meaning.
func essence(all []string) []string {
	return Without(strings.Fields(phrases.Replace(" "+strings.Join(all, " ")+" ")), filler)
}

// unmatched returns the words of a for which b has no synonym.
func unmatched(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool {
		return slices.ContainsFunc(b, func(other string) bool { return synonymous(word, other) })
	})
}

// Novel returns the words of now that say something which old did not.
func Novel(old, now string) []string {
	return Without(unmatched(essence(Split(now)), essence(Split(old))), padding)
}
