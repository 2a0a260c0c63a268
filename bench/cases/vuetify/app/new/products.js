import { api, euros, notify } from './shared.js';

export default {
  data: () => ({
    products: [],
    selected: [],
    search: '',
    category: null,
    categories: ['Furniture', 'Lighting', 'Textiles'],
    headers: [
      { text: 'Name', value: 'name' },
      { text: 'Category', value: 'category' },
      { text: 'Stock', value: 'stock' },
      { text: 'Price', value: 'cents' },
      { text: 'Actions', value: 'actions', sortable: false },
    ],
    draft: null,
    doomed: null,
  }),
  computed: {
    shown() {
      return this.products.filter((product) => !this.category || product.category === this.category);
    },
  },
  async created() {
    this.products = await api('products');
  },
  methods: {
    euros,
    edit(product) {
      this.draft = { ...product };
    },
    async save() {
      if (!this.$refs.form.validate()) return;
      const { draft } = this;
      if (draft.id) {
        await api(`products/${draft.id}`, 'PUT', draft);
        Object.assign(this.products.find((product) => product.id === draft.id), draft);
      } else {
        await api('products', 'POST', draft);
        this.products.unshift({ ...draft, id: 101 + this.products.length });
      }
      this.draft = null;
      notify('Product saved');
    },
    async remove() {
      await api(`products/${this.doomed.id}`, 'DELETE');
      this.products = this.products.filter((product) => product !== this.doomed);
      this.doomed = null;
      notify('Product deleted');
    },
    async archive() {
      const ids = this.selected.map((product) => product.id);
      await api('products/archive', 'POST', { ids });
      this.products = this.products.filter((product) => !ids.includes(product.id));
      this.selected = [];
      notify(`${ids.length} products archived`);
    },
  },
  template: `
    <v-card>
      <v-card-title>
        <v-text-field v-model="search" label="Search" append-icon="mdi-magnify" hide-details class="mr-4" />
        <v-select v-model="category" :items="categories" label="Show category" hide-details class="mr-4" />
        <v-btn text :disabled="!selected.length" @click="archive">Archive</v-btn>
        <v-btn color="primary" @click="edit({ name: '', category: 'Furniture', stock: 0, cents: 0 })"><v-icon left>mdi-plus</v-icon>New product</v-btn>
      </v-card-title>
      <v-data-table v-model="selected" :headers="headers" :items="shown" :search="search" :items-per-page="5" show-select>
        <template #item.cents="{ item }">{{ euros(item.cents / 100) }}</template>
        <template #item.actions="{ item, index }">
          <v-btn icon small aria-label="Edit" @click="edit(item)"><v-icon small>mdi-pencil</v-icon></v-btn>
          <v-btn icon small aria-label="Delete" @click="doomed = shown[index]"><v-icon small>mdi-delete</v-icon></v-btn>
        </template>
      </v-data-table>
      <v-dialog :value="!!draft" persistent max-width="460">
        <v-card v-if="draft">
          <v-card-title class="text-h5">{{ draft.id ? 'Edit product' : 'Add a product' }}</v-card-title>
          <v-card-text>
            <v-form ref="form">
              <v-text-field v-model="draft.name" label="Product name" :rules="[(name) => !!name || 'Give the product a name']" />
              <v-text-field v-model.number="draft.stock" label="Units in stock" type="number" />
              <v-radio-group v-model="draft.category" row>
                <v-radio v-for="name in categories" :key="name" :label="name" :value="name" />
              </v-radio-group>
            </v-form>
          </v-card-text>
          <v-card-actions>
            <v-spacer />
            <v-btn text @click="draft = null">Cancel</v-btn>
            <v-btn text color="primary" @click="save">Save</v-btn>
          </v-card-actions>
        </v-card>
      </v-dialog>
      <v-dialog :value="!!doomed" persistent max-width="360">
        <v-card>
          <v-card-title class="text-h5">Delete this product?</v-card-title>
          <v-card-actions>
            <v-spacer />
            <v-btn text @click="doomed = null">Keep</v-btn>
            <v-btn text color="error" @click="remove">Delete</v-btn>
          </v-card-actions>
        </v-card>
      </v-dialog>
    </v-card>`,
};
