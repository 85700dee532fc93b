package e2e

import (
	"strings"
	"testing"
)

const (
	twoPersons   = "TOOLGATE_TWO_PERSON=true"
	secondPerson = "second_person_required"
	adaTheAdmin  = `{"user":"ada","admin":true}`
	bobTheAdmin  = `{"user":"bob","admin":true}`
)

// stores saves a draft, and returns the body that publishes just that content.
func (p person) stores(file string) string {
	p.Helper()
	res := send("POST", p.urls[0]+"/admin/versions", p.token, p.local(file).String())
	if res.status/100 != 2 {
		p.Fatalf("the draft got %d: %s", res.status, res.body)
	}
	return `{"digest":` + res.at("/digest").String() + `}`
}

func TestTwoPersonsPublish(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
		ada := w.person(adaTheAdmin)
		adaAgain := w.person(adaTheAdmin)
		bob := w.person(bobTheAdmin)

		reviewed := ada.stores(service("s", "1", "get GET /reviewed"))
		for _, author := range []person{ada, adaAgain} {
			author.mayNot(secondPerson, "POST /versions/s/1/publish", reviewed)
			author.mayNot(secondPerson, "POST /versions/s/1/try", "")
		}
		w.silent()
		bob.does(200, "POST /versions/s/1/try", "")
		equal(w, w.only().URL.Path, "/reviewed")

		// What the author swaps in after the review is not published.
		swapped := ada.stores(service("s", "1", "get GET /swapped"))
		bob.mayNot(secondPerson, "POST /versions/s/1/publish", "")
		bob.does(409, "POST /versions/s/1/publish", `{"digest":""}`)
		bob.does(409, "POST /versions/s/1/publish", reviewed)

		// To send the same content again does not make it the sender's.
		bob.stores(service("s", "1", "get GET /swapped"))
		ada.mayNot(secondPerson, "POST /versions/s/1/publish", swapped)
		bob.does(200, "POST /versions/s/1/publish", swapped)

		// From here on, one person is enough for all but starting it again.
		ada.does(200, "POST /versions/s/1/publish", swapped)
		ada.does(200, "POST /versions/s/1/activate", "")
		ada.does(200, "POST /versions/s/1/try", "")
		ada.does(200, "POST /tools/s_get/disable", "")
		ada.does(200, "POST /versions/s/1/unpublish", "")
		ada.mayNot(secondPerson, "POST /versions/s/1/publish", swapped)
		ada.mayNot(secondPerson, "POST /versions/s/1/try", "")
	}, twoPersons)
}

func TestWithTwoPersonsOnlyRootMakesAdminsAndAllowsHosts(t *testing.T) {
	t.Parallel()
	w := embedded(t, twoPersons)
	for _, grant := range []string{adaTheAdmin, `{"user":"root","admin":true}`} {
		admin := w.person(grant)
		admin.mayNot(secondPerson, "POST /keys", bobTheAdmin)
		admin.mayNot(secondPerson, "POST /keys", `{"user":"bob","admin":true,"scope":{"services":["s"]}}`)
		admin.mayNot(secondPerson, "PUT /hosts/a.example", "")

		w.admin(200, "PUT /hosts/a.example", "")
		admin.does(200, "DELETE /hosts/a.example", "")
		admin.does(201, "POST /keys", agent)
	}

	// The root token is one person too.
	version := w.draft(service("s", "1", "get GET /x"))
	digest := w.admin(200, "GET "+version, "").at("/digest").String()
	w.refused(403, secondPerson, "POST "+version+"/publish", `{"digest":`+digest+`}`)
}

func TestWithTwoPersonsOnlyReviewedToolsAreMapped(t *testing.T) {
	t.Parallel()
	w := embedded(t, twoPersons)
	w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
	ada := w.person(adaTheAdmin)
	bob := w.person(bobTheAdmin)
	mapping := func(name, version, operation string) string {
		return `{"name":"` + name + `","service":"s","version":"` + version + `","operation":"` + operation + `"}`
	}

	first := service("s", "1", "get GET /x", "wipe POST /x")
	second := strings.Replace(service("s", "2", "get GET /x", "wipe POST /x"), "tool: s_wipe, ", "", 1)
	bob.does(200, "POST /versions/s/1/publish", ada.stores(first))
	bob.does(200, "POST /versions/s/2/publish", ada.stores(second))
	ada.mayNot(secondPerson, "POST /tools", mapping("early", "1", "get"))

	ada.does(200, "POST /versions/s/1/activate", "")
	ada.does(200, "DELETE /tools/s_wipe", "")
	ada.does(200, "POST /versions/s/2/activate", "")
	ada.mayNot(secondPerson, "POST /tools", mapping("s_wipe", "2", "wipe"))
	ada.mayNot(secondPerson, "POST /tools", mapping("s_wipe", "1", "wipe"))

	ada.does(200, "DELETE /tools/s_get", "")
	ada.does(201, "POST /tools", mapping("s_get", "2", "get"))
	ada.does(201, "POST /tools", mapping("alias", "2", "get"))

	// A rollback takes one person.
	ada.does(200, "POST /versions/s/1/activate", "")
	equal(w, w.connect(agent).tools(), []string{"alias", "s_get", "s_wipe"})

	// A name that is mapped there does not follow its operation to where it is no tool.
	ada.does(201, "POST /tools", mapping("smuggled", "1", "wipe"))
	plan := ada.does(200, "POST /plan", w.local(second).String())
	equal(w, plannedTools(plan), []string{"move alias", "move s_get", "remove s_wipe", "remove smuggled"})
	ada.does(200, "POST /versions/s/2/activate", `{"allow_breaking":true}`)
	equal(w, w.connect(agent).tools(), []string{"alias", "s_get"})
}
