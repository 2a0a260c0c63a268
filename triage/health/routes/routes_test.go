package routes

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/internal/testkit"
)

func summary(routes []Route) string {
	var rows []string
	for _, route := range NewTable(routes).Routes() {
		row := route.Path
		for sign, shown := range map[string]bool{"+form": route.Form, "+writes": route.Writes != "", "+pays": route.Pays != "", "+guard": route.Guard != ""} {
			if shown {
				rows = append(rows, row+sign)
			}
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

func TestFromSource(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"React Router elements": {map[string]string{
			"src/App.tsx": `import { Edit } from './Edit'; import Shop from './shop/Routes'; const PATHS = { help: '/help' }
				const Pay = lazy(() => import('./Pay'))
				export const App = () => <Routes>
					<Route path="/" element={<Layout />}>
						<Route index element={<Home />} />
						<Route path="users"><Route path=":id/edit" element={<Edit />} /></Route>
						<Route element={<RequireRole role="owner" />}><Route path="team" element={<Team />} /></Route>
					</Route>
					<Route path={PATHS.help} element={<Help />} /><Route path="/buy" element={<Pay />} /><Route path="/shop/*" element={<Shop />} />
					<Route path="/old" element={<Navigate to="/" />} /><Route path="*" element={<NotFound />} />
				</Routes>`,
			"src/Edit.tsx":        `export function Edit() { const save = useMutation(); return <form></form> }`,
			"src/Pay.jsx":         `import { Elements } from '@stripe/react-stripe-js'; export default () => <Elements />`,
			"src/shop/Routes.tsx": `export default function Shop() { return <Routes><Route path="items" element={<Items />} /></Routes> }`,
			"src/App.test.tsx":    `<Route path="/test-only" element={<A />} />`,
		}, "/ /buy /buy+pays /help /shop/items /team /team+guard /users/:id/edit /users/:id/edit+form /users/:id/edit+writes"},
		"React Router objects": {map[string]string{
			"router.tsx": `import { more } from './more-routes'
				createBrowserRouter([{ path: '/app', element: <Root />, children: [{ path: 'notes', Component: Notes, action: save }, ...more] }])`,
			"more-routes.tsx": `export const more = [{ path: 'files/*', lazy: () => import('./Files') }]`,
		}, "/app /app/files/* /app/notes /app/notes+writes"},
		"Vue Router": {map[string]string{
			"router/index.js": `import User from '../views/User.vue'
				createRouter({ routes: [{ path: '/user/:id(\\d+)', component: User, children: [{ path: 'posts', component: () => import('../views/Posts.vue') }] },
				{ path: '/stats', component: S, meta: { roles: ['boss'] } }, { path: '/home', redirect: '/' }, { path: '/:all(.*)*', component: Missing }] })`,
			"views/User.vue":  `<template><form @submit="save"></form></template>`,
			"views/Posts.vue": `<script>axios.delete('/posts')</script>`,
		}, "/stats /stats+guard /user/:id /user/:id+form /user/:id/posts /user/:id/posts+writes"},
		"Angular": {map[string]string{
			"app.routes.ts": `export const routes: Routes = [{ path: '', redirectTo: 'a', pathMatch: 'full' }, { path: '**', component: Missing },
				{ path: 'ops', canActivate: [adminGuard], loadChildren: () => import('./ops/ops.module').then((m) => m.OpsModule) }]`,
			"ops/ops.module.ts":         `import { OpsRouting } from './ops-routing.module'; @NgModule({}) export class OpsModule {}`,
			"ops/ops-routing.module.ts": `import { Job } from './job.component'; const routes = [{ path: ':job', component: Job }]`,
			"ops/job.component.ts":      `@Component({ templateUrl: './job.html' }) export class Job {}`,
			"ops/job.html":              `<form (ngSubmit)="go()"></form>`,
		}, "/ops/:job /ops/:job+form /ops/:job+guard"},
		"Next.js": {map[string]string{
			"web/package.json": `{"dependencies": {"next": "15"}}`, "web/src/app/page.tsx": "", "web/src/app/(shop)/items/[id]/page.tsx": `'use server'`,
			"web/src/app/docs/[[...slug]]/page.mdx": "", "web/src/app/_hidden/page.tsx": "", "web/src/app/layout.tsx": "",
			"web/pages/blog/index.js": "", "web/pages/_app.js": "", "web/pages/api/x.js": "", "e2e/pages/login.ts": "",
		}, "/ /blog /docs/* /items/:id /items/:id+writes"},
		"HTML pages": {map[string]string{"public/index.html": "", "public/a/b.html": "<form method='post'>", "mail/x.html": ""}, "/ /a/b /a/b+form /a/b+writes"},
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, c.files)
		if routes, err := FromSource(dir); err != nil || summary(routes) != c.want {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, summary(routes), c.want)
		}
	}
	if _, err := FromSource(t.TempDir()); !errors.Is(err, fault.ErrInput) {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestFromSitemap(t *testing.T) {
	const sitemap = `<?xml version="1.0" encoding="UTF-16"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
		<url><loc> https://shop.test/ </loc></url><url><loc>https://shop.test/items/1?a=1&amp;b=2</loc></url><url><loc>https://shop.test/items/22/</loc></url></urlset>`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sitemap)
	for text, want := range map[string]string{
		sitemap: "/ /items/:id", wide: "/ /items/:id", "\ufeff/a\r\nhttps://shop.test/#/b\r\n": "/a /b",
		"": "empty", "<html></html>": "lists no page", "<urlset><url>": "EOF", "hello": "not an address", "/caf\xe9": "not UTF-8",
		"<sitemapindex><sitemap><loc>x</loc></sitemap></sitemapindex>": "an index",
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{"sitemap": text})
		routes, err := FromSitemap(filepath.Join(dir, "sitemap"))
		if summary(routes) != want && (!errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.40q gave %s, %v; want %s", text, summary(routes), err, want)
		}
	}
}

func TestServes(t *testing.T) {
	for address, want := range map[string]bool{"/orders/7": true, "/shop/en/orders/7/": true, "/orders": false, "/orders/7/refund": false} {
		if Serves("/orders/:id", address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
