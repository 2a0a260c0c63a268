package demo

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Version is a state of the shop's frontend. The backend is the same for both.
type Version string

// The suite is green on Old. New is a redesign, and its folder holds only the files that differ.
const (
	Old Version = "old"
	New Version = "new"
)

func (v Version) file(name string) string {
	path := "shop/" + string(v) + "/" + name
	if _, err := fs.Stat(embedded, path); err != nil {
		return "shop/old/" + name
	}
	return path
}

// Diff is the frontend's change from Old to New, as git would print it.
func Diff() ([]byte, error) {
	changed, err := embedded.ReadDir("shop/new")
	if err != nil {
		return nil, err
	}
	var diff bytes.Buffer
	for _, entry := range changed {
		before, err := embedded.ReadFile(Old.file(entry.Name()))
		if err != nil {
			return nil, err
		}
		after, err := embedded.ReadFile(New.file(entry.Name()))
		if err != nil {
			return nil, err
		}
		a, b := "a/src/"+entry.Name(), "b/src/"+entry.Name()
		fmt.Fprintf(&diff, "diff --git %s %s\n%s", a, b, udiff.Unified(a, b, string(before), string(after)))
	}
	return diff.Bytes(), nil
}

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

type product struct {
	ID, Name, Colour string
	Price            cents
}

var products = []product{
	{"hiker", "Merino hiker", "#b5533c", 2400},
	{"stripe", "Harbour stripe", "#2f5d8a", 1800},
	{"lounger", "Alpaca lounger", "#c99a2e", 3200},
	{"rib", "Moss rib", "#5d7d4f", 1600},
}

// view is what the templates see.
type view struct {
	Query, Notice         string
	Products, Cart, Saved []product
	Total                 cents
}

// Handler serves one version of the shop. A visitor's cart lives in cookies, so tests share no state.
func Handler(v Version) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", v.page("catalog.html", ""))
	mux.Handle("GET /cart", v.page("cart.html", ""))
	mux.Handle("GET /checkout", v.page("checkout.html", ""))
	mux.Handle("GET /ordered", v.page("thanks.html", "Your order is on its way."))
	mux.Handle("GET /subscribed", v.page("thanks.html", "You are on the list."))
	mux.HandleFunc("GET /shop.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, embedded, v.file("shop.css"))
	})
	mux.Handle("POST /cart/add", move("", "cart"))
	mux.Handle("POST /cart/save", move("cart", "saved"))
	mux.Handle("POST /cart/remove", move("cart", ""))
	mux.Handle("POST /newsletter", http.RedirectHandler("/subscribed", http.StatusSeeOther))
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		if len(readList(r, "cart")) == 0 {
			http.Redirect(w, r, "/cart", http.StatusSeeOther)
			return
		}
		writeList(w, "cart", nil)
		http.Redirect(w, r, "/ordered", http.StatusSeeOther)
	})
	return mux
}

func (v Version) page(name, notice string) http.HandlerFunc {
	page := template.Must(template.ParseFS(embedded, v.file("layout.html"), v.file(name)))
	return func(w http.ResponseWriter, r *http.Request) {
		data := view{Query: r.FormValue("q"), Notice: notice, Cart: readList(r, "cart"), Saved: readList(r, "saved")}
		for _, p := range products {
			if strings.Contains(strings.ToLower(p.Name), strings.ToLower(data.Query)) {
				data.Products = append(data.Products, p)
			}
		}
		for _, p := range data.Cart {
			data.Total += p.Price
		}
		if err := page.Execute(w, data); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

// move takes the posted product from one list to another. An empty name is no list.
func move(from, to string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		posted, ok := productByID(r.FormValue("product"))
		if !ok {
			http.Error(w, "no such product", http.StatusBadRequest)
			return
		}
		if list := readList(r, from); from != "" {
			if i := slices.Index(list, posted); i >= 0 {
				writeList(w, from, slices.Delete(list, i, i+1))
			}
		}
		if to != "" {
			writeList(w, to, append(readList(r, to), posted))
		}
		http.Redirect(w, r, "/cart", http.StatusSeeOther)
	}
}

func productByID(id string) (product, bool) {
	for _, p := range products {
		if p.ID == id {
			return p, true
		}
	}
	return product{}, false
}

// The prefix keeps a cookie's value from being a product's id, which darn would then mask in its evidence.
const listPrefix = "list1"

func readList(r *http.Request, name string) (list []product) {
	cookie, err := r.Cookie(name)
	if err != nil {
		return nil
	}
	for id := range strings.SplitSeq(cookie.Value, ".") {
		if p, ok := productByID(id); ok {
			list = append(list, p)
		}
	}
	return list
}

func writeList(w http.ResponseWriter, name string, list []product) {
	value := listPrefix
	for _, p := range list {
		value += "." + p.ID
	}
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
