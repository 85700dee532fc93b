package derive

import (
	"slices"
	"strings"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/lazy"
)

// To leave out a harmless field costs the reviewer one line, and to let a secret through may cost far
// more. So these rules lean to leaving out.

var (
	// secretStems are looked for anywhere in the joined words of a name, so that accesstoken is found too.
	secretStems = strings.Fields(`password passwd passphrase passcode secret token credential apikey privatekey
		connectionstring connectionuri connectionurl socialsecurity seedphrase kubeconfig macaroon`)
	// withoutHarmless takes out the ordinary words that hold one of those.
	withoutHarmless = strings.NewReplacer("secretar", " ", "tokeniz", " ", "tokenis", " ", "passwordless", " ")

	// secretEndings end the joined words of a name.
	secretEndings = slices.Concat(
		combine(`priv access auth signing encryption master client consumer`, `key keys keyid keydata`),
		combine(`recovery reset invite invitation magic activation verification signed portal`, `link url`),
		combine(`recovery backup auth authorization verification security access reset device mfa
			onetime sms login activation`, `code codes`),
		strings.Fields(`session sessionid cardnumber accountnumber webhookurl recovery headers userdata customdata
			sessid cardno ccnumber recoveryphrase securityanswer privatepem verificationid preimage`),
	)

	secretWords = setOf(`pwd pw creds jwt bearer cookie cookies otp totp hmac psk dsn salt ssn cvv cvc mnemonic`)
	secretNames = setOf(`pass pin pincode auth authorization authorizationheader authheader signature nonce`)

	// A name such as routing_key is taken for a secret unless the word before "key" is one of these.
	harmlessKeys = setOf(`public pub foreign primary partition sort range hash row unique natural composite lookup
		idempotency cache object s3 storage file project issue space parent item group topology translation i18n
		message config setting property field label tag metric event category type status flag feature process
		definition business external dedup incident alert order map list`)
	// wordsInKey holds what stands before "key" in ordinary words.
	wordsInKey = setOf(`mon don tur hoc joc whis hot`)
	// textSecrets are the words that name a secret in the name of a text, and something else in that of a flag.
	textSecrets = setOf(`pass`)
	// settingLists hold settings by name, of which some are often secret.
	settingLists = setOf(`env envs envvars environmentvariables`)
	// saysSecret matches the description of a member with a vague name that is a secret all the same.
	saysSecret = lazy.Regexp(`(?i)\b(api|secret|private|access) (key|token)\b|\bpassword\b`)
	vagueNames = setOf(`key keys value code`)

	// aboutSecret holds the last words of names that count or date secrets, as token_count does.
	aboutSecret = setOf(`count tokens at in length days`)

	// contentOfSecret holds the names under which a record that is a credential has the credential itself.
	contentOfSecret = setOf(`key value values data stringdata plaintext content code raw hash sha1 rawkey fullkey`)
)

// mayBeSecret reports whether a member may hold a secret, by its name or by what its schema says.
func (f field) mayBeSecret() bool {
	if f.shape.holdsSecret() {
		return true
	}

	isTime := f.shape.is(Text) && f.isTime()
	isFigure := f.shape.is(Number) && f.endsIn(aboutSecret)
	if isTime || isFigure || f.is(pagingTokens) {
		return false
	}
	// A session or an authorization that is an object is a record like any other.
	if f.shape.is(Object) && f.endsIn(recordsOfAccess) {
		return false
	}
	isDescribedSo := f.is(vagueNames) && saysSecret().MatchString(f.shape.Description)
	isSettings := f.is(settingLists) && !f.shape.is(Scalar)
	return isDescribedSo || isSettings || f.namesSecret() || f.namesSecretValue()
}

// namesSecretValue reports whether a name is that of a secret, unless it is a flag's or an object's.
func (f field) namesSecretValue() bool {
	if !f.isSimple() || f.shape.is(Boolean) {
		return false
	}
	isSecretText := f.has(textSecrets) || f.lastWord() == "auth" || f.joined == "creditcard"
	if isSecretText && !f.shape.is(Number) {
		return true
	}
	return f.lastWord() == "pin" || f.namesOtherKey()
}

// namesOtherKey reports whether a name is that of a key, of a kind that is not known to be harmless.
func (n name) namesOtherKey() bool {
	kind, isKey := strings.CutSuffix(strings.TrimSuffix(n.lastWord(), "s"), "key")
	if kind == "" && len(n.words) > 1 {
		kind = n.words[len(n.words)-2]
	}
	return isKey && kind != "" && !harmlessKeys[kind] && !wordsInKey[kind]
}

var recordsOfAccess = setOf(`session authorization`)

// holdsSecret reports whether a flat shape, or what it is a list or map of, is marked as a secret.
func (s *Shape) holdsSecret() bool {
	for range maxListNesting {
		if s.IsSecret || s.Others.flat().IsSecret {
			return true
		}
		s = s.Element.flat()
	}
	return s.IsSecret
}

func (n name) namesSecret() bool {
	return n.has(secretWords) || n.is(secretNames) || n.hasSecretStem()
}

func (n name) hasSecretStem() bool {
	hasStem := slices.ContainsFunc(secretStems, func(stem string) bool {
		return strings.Contains(n.joined, stem) && strings.Contains(withoutHarmless.Replace(n.joined), stem)
	})
	return hasStem || slices.ContainsFunc(secretEndings, func(ending string) bool {
		return strings.HasSuffix(n.joined, ending)
	})
}

// combine returns each word of one list joined with each word of another.
func combine(firsts, seconds string) []string {
	var combined []string
	for first := range strings.FieldsSeq(firsts) {
		for second := range strings.FieldsSeq(seconds) {
			combined = append(combined, first+second)
		}
	}
	return combined
}

var pagingTokens = setOf(`nexttoken nextpagetoken continuationtoken paginationtoken pagetoken`)

// minEchoBytes is the length below which a credential could stand in a text by chance.
const minEchoBytes = 8

// isSecretValue reports whether a text in a sample looks like a secret, or holds one that is known.
func isSecretValue(text string, known []string) bool {
	echoes := slices.ContainsFunc(known, func(secret string) bool {
		return len(secret) >= minEchoBytes && strings.Contains(text, secret)
	})
	return echoes || lint.LooksLikeSecret(text[:min(len(text), maxSampleText)])
}
