package html

import (
	"embed"
	"html/template"
	"strings"
	"sync"
)

//go:embed assets
var assets embed.FS

// scripts make one module. In this order, each needs only those before it to load.
var scripts = []string{
	"format.js", "widgets.js", "table.js", "run.js", "state.js", "journey.js", "runs.js", "ledger.js", "tree.js",
	"flame.js", "source.js",
	"heatmap.js", "ranks.js", "detail.js", "spans.js", "shader.js", "peers.js", "timeline.js", "reader.js", "main.js",
}

func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // the assets are built in
		}
		all.Write(content)
	}
	return all.String()
}

var templates = sync.OnceValue(func() *template.Template {
	page := template.New("page").Funcs(template.FuncMap{"term": findTerm})
	return template.Must(page.Parse(asset("overview.html", "page.html")))
})

// render returns a part of the page, so that its size is known.
func render[T any](name string, data T) template.HTML {
	var part strings.Builder
	if err := templates().ExecuteTemplate(&part, name, data); err != nil {
		panic(err) // likewise
	}
	return template.HTML(part.String())
}
