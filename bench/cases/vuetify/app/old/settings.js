import { api, notify } from './shared.js';

export default {
  data: () => ({ settings: null }),
  async created() {
    this.settings = await api('settings');
  },
  methods: {
    drop(address) {
      this.settings.recipients = this.settings.recipients.filter((other) => other !== address);
    },
    async save() {
      await api('settings', 'PUT', this.settings);
      notify('Settings saved');
    },
  },
  template: `
    <v-card v-if="settings" class="pa-3">
      <v-layout row>
        <v-flex xs7 pr-4>
          <v-text-field v-model="settings.shop" label="Shop name" />
          <v-switch v-model="settings.alerts" label="Low stock alerts" />
          <div class="subheading">Weekly report goes to</div>
          <div class="recipients mb-3">
            <v-chip v-for="address in settings.recipients" :key="address" close @input="drop(address)">{{ address }}</v-chip>
          </div>
          <v-btn color="primary" @click="save">Save settings</v-btn>
        </v-flex>
        <v-flex xs5>
          <div class="subheading">Next stocktake</div>
          <v-date-picker v-model="settings.stocktake" :show-current="false" />
        </v-flex>
      </v-layout>
    </v-card>`,
};
