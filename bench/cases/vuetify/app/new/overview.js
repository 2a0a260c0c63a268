import { api, euros } from './shared.js';

export default {
  data: () => ({ stats: null }),
  async created() {
    this.stats = await api('overview');
  },
  computed: {
    cards() {
      return [
        { label: 'Revenue this week', figure: euros(this.stats.revenueCents) },
        { label: 'Waiting to ship', figure: this.stats.openOrders },
        { label: 'Low on stock', figure: this.stats.lowStock },
      ];
    },
  },
  template: `
    <v-row v-if="stats">
      <v-col v-for="card in cards" :key="card.label" cols="4">
        <v-card class="pa-4">
          <div class="text-subtitle-1">{{ card.label }}</div>
          <div class="text-h4">{{ card.figure }}</div>
        </v-card>
      </v-col>
    </v-row>`,
};
